"""A value's caveat reaches every form that it takes. check_explore_browser.py has the page."""

import importlib
import json
import re
import sys

from relations import LENGTH, RELATIONS, Relation
from support import COMMAND, Case

SWEEP = "--sweep n=8,9"
CAVEATS = [relation for name, relation in RELATIONS.items() if name != "exact"]


class Relations(Case):
    def check(self, form: str, own: Relation, field: str, text: str) -> None:
        """An exact value has none of the others' caveats."""
        with self.subTest(form=form, question=own.line):
            self.assertIn(getattr(own, field), text)
            for other in CAVEATS if own not in CAVEATS else []:
                self.assertNotIn(getattr(other, field), text)

    def words_of_picture(self, name: str) -> str:
        texts = re.findall(r"<text>(.*?)</text>", (self.folder / name).read_text(), re.S)
        return " ".join(re.sub(r"<.*?>", "", text).strip() for text in texts)

    def test_in_text_json_and_a_plot(self) -> None:
        for relation in RELATIONS.values():
            text = self.cknlab(f"{relation.line} --plot one.svg").stdout
            self.check("text", relation, "headline", text.splitlines()[0])
            self.check("plot", relation, "headline", self.words_of_picture("one.svg"))

            key, value = relation.json
            self.assertEqual(self.json(relation.line)[key], value)

    def test_in_a_sweep_with_its_csv_and_its_plot(self) -> None:
        for index, relation in enumerate(RELATIONS.values()):
            files = f"-o rows.csv --plot all{index}.svg --panel 1 --script"
            table = self.cknlab(f"{relation.line} {SWEEP} {files}").stdout
            self.check("sweep", relation, "sign", table.splitlines()[1])
            self.check("CSV", relation, "saved", (self.folder / "rows.csv").read_text())
            self.check(
                "plot's data", relation, "saved", (self.folder / f"all{index}.data.csv").read_text()
            )

            key, value = relation.json
            self.assertEqual(
                [case[key] for case in self.json(f"{relation.line} {SWEEP}")], [value] * 2
            )

    def test_in_the_saved_costs_by_degree(self) -> None:
        self.cknlab(f"{RELATIONS['estimated'].line} -o degrees.csv")
        rows = (self.folder / "degrees.csv").read_text().splitlines()
        self.assertEqual(
            {row.split(",")[-1] for row in rows}, {"estimate; errors measured on the unit sphere"}
        )

    def test_in_python(self) -> None:
        package = COMMAND.parent / "python"
        if not package.exists():
            self.skipTest("this build has no Python package")
        sys.path.insert(0, str(package))
        cknlab = importlib.import_module("cknlab")

        for relation in RELATIONS.values():
            result = cknlab.Architecture(LENGTH, [relation.layer]).norm(**relation.question)
            self.check("repr", relation, "headline", repr(result).splitlines()[0])
            self.assertEqual(getattr(result, relation.json[0]), relation.json[1])
            rows = cknlab.compare({"only": result}).rows
            self.check("comparison", relation, "saved", json.dumps(rows))

    def test_a_sweep_shows_its_formulas_and_its_traces(self) -> None:
        layer = "--length 8 --layer patch=3,kernel=exp"
        same = self.cknlab(f"norm {layer} --function 'x(u)' --sweep pool=dirac,box:3").stdout
        self.assertIn("The function is sum(x(u) for u).", same)
        varied = self.cknlab(f"norm {layer} --function 'x(u)*x(u+{{d}})' --sweep d=1,2").stdout
        self.assertRegex(varied, r"\n2 +sum\(x\(u\)\*x\(u\+2\) for u\)\n")

        spectra = self.cknlab(f"spectrum kernel {layer} --sweep n=8,10").stdout
        self.assertRegex(spectra, r"n +trace\n8 +24\n10 +30\n")
