"""Files that invite a wrong reading. Each is read rightly, or stops with a remedy that works."""

import numpy as np
from numpy.testing import assert_allclose

import test_inputs

G = "--layout columns --layer patch=3,kernel=exp"
NORM = "norm --length 4 --layer pool=dirac --weights-file"


class Misreadings(test_inputs.WithInputs):
    def rows(self, name: str) -> list[list[str]]:
        return [line.split(",") for line in (self.folder / name).read_text().splitlines()]

    def save(self, name: str, rows: list[list[str]]) -> None:
        self.write(name, "".join(",".join(row) + "\n" for row in rows))

    def settled(self, line: str, cause: str, remedy: str) -> dict:
        said = self.cknlab(line, 2).stderr
        self.assertIn(cause, said)
        self.assertIn(remedy, said)
        return self.json(f"{line} {remedy}")

    def test_an_id_is_no_sample(self) -> None:
        right = self.json("fit headed-train.csv")
        header, *rows = self.rows("id-column.csv")
        for heading in ("id", "timestamp", "date", "Time [s]"):
            table = [[header[0], heading, *header[2:]], *rows]
            for order in ([0, 1], [1, 0]):
                self.save("x.csv", [[row[c] for c in order] + row[2:] for row in table])
                self.assertEqual(self.json("fit x.csv"), right)
                self.assertEqual(self.json("fit x.csv --labels label"), right)

        self.save("x.csv", [[header[0], "subject", *header[2:]], *rows])
        self.assertEqual(self.settled("fit x.csv", "('subject')", "--drop 2"), right)
        self.save("x.csv", rows)
        self.assertEqual(self.settled("fit x.csv --labels first", "column 2", "--drop 2"), right)
        self.assertEqual(self.settled("fit x.csv", "column 2", "--columns 2-")["length"], 7)
        self.assertEqual(self.json("fit id-column.csv --columns 2- -o m.ckn")["length"], 7)
        self.assertIn("test_accuracy", self.json("predict m.ckn id-column.csv"))

    def test_a_header_of_numbers_is_no_class(self) -> None:
        for name, remedy in ("wavelengths.csv", "--header yes"), ("two-headers.csv", "--header 2"):
            fit = self.settled(f"fit {name}", "could be a header", remedy)
            self.assertEqual(fit["class_counts"], [4, 4])
        self.refused("fit two-headers.csv --header yes", "line 2")
        self.assertEqual(self.json("fit two-headers.csv --header 1")["examples"], 9)
        self.assertEqual(self.json("fit wavelengths.csv --header no")["examples"], 9)

        right = self.json("fit plain-train.csv")
        from_pandas = ["0,1,2,3,4,5,6", "0,0,1,2,3,4,5"]
        for header in (*from_pandas, "y,0,0.1,0.2,0.3,0.4,0.5", "n,1,2,4,8,9,3"):
            self.save("x.csv", [[header], *self.rows("plain-train.csv")])
            self.assertEqual(self.settled("fit x.csv", "line 1", "--header yes"), right)

    def test_the_target_is_no_sample(self) -> None:
        fit = self.settled("fit price-last.csv", "('price')", "--labels last")
        self.save("x.csv", [row[-1:] + row[:-1] for row in self.rows("price-last.csv")])
        self.assertEqual(self.json("fit x.csv"), fit)
        self.save("x.csv", [row[:-1] for row in self.rows("price-last.csv")])
        self.refused("fit x.csv", "('s0') is headed like the samples")

    def test_numbered_headings_are_in_order(self) -> None:
        table = self.rows("headed-train.csv")
        self.save("x.csv", [[row[c] for c in (0, 1, 2, 6, 3, 4, 5)] for row in table])
        self.refused("fit x.csv", "not in the order of their numbers")
        listed = self.json("fit x.csv --columns s0-s1,s2-s4,s5")
        self.assertEqual(listed, self.json("fit headed-train.csv"))

    def test_measurements_are_no_classes(self) -> None:
        self.refused("fit thousands.csv", "line 2: the label '1,458.80'")
        signals = [row[1:] for row in self.rows("plain-train.csv")]
        for form in ('"1.45{},80"', "$12.5{}", "1{}%", "1{} kg", "USD 1{}", "1'45{}", "{}.5 °C"):
            self.save("x.csv", [[form.format(i), *row] for i, row in enumerate(signals)])
            self.refused("fit x.csv --labels first", "look like measurements")
        self.save("x.csv", [[f"{i % 3}.5 kg", *row] for i, row in enumerate(signals)])
        fit = self.settled("fit x.csv", "'0.5 kg'", "--task classification")
        self.assertEqual(fit["class_counts"], [3, 3, 2])
        self.save("x.csv", [[f"class {i % 3}", *row] for i, row in enumerate(signals)])
        self.assertEqual(self.json("fit x.csv")["class_counts"], [3, 3, 2])

    def test_an_accent_has_one_spelling(self) -> None:
        fit = self.json("fit label-accents.csv --test label-accents.csv")
        self.assertEqual((fit["class_counts"], fit["test_accuracy"]), ([5, 5], 1))

    def test_letter_case(self) -> None:
        for remedy, counts in ("merge", [4, 4]), ("keep", [2, 2, 4]):
            fit = self.settled("fit label-case.csv", "line 3", f"--label-case {remedy}")
            self.assertEqual(fit["class_counts"], counts)
        self.write("x.csv", "Ёж,0.5,1.5\nb,1.5,0.25\nёж,-1,2.5\n")
        self.refused("fit x.csv", "differ only in letter case")
        self.write("x.csv", "é,0.5,1.5\nb,1.5,0.25\ne,-1,2.5\n")
        self.assert_fit("x.csv", 3, 2, ["b", "e", "é"])

        self.cknlab("fit label-case.csv --label-case merge -o m.ckn")
        self.write("x.csv", (self.folder / "label-case.csv").read_text().upper())
        predicted = self.settled("predict m.ckn x.csv", "letter case", "--label-case merge")
        self.assertEqual(predicted["test_accuracy"], 1)

    def test_another_code_page(self) -> None:
        self.refused("fit cyrillic-1251.csv", "line 1: this is not UTF-8")
        self.assert_fit("cyrillic-1251.csv --encoding cp1251", 3, 3, ["тихо", "шум"])
        (self.folder / "w.csv").write_bytes("Größe\n1\n2\n2\n4\n".encode("utf-16"))
        norm = self.settled(f"{NORM} w.csv", "not UTF-8", "--encoding utf-16")
        assert_allclose(norm["norm_squared"], 25)

    def test_signals_in_columns_are_not_read_as_rows(self) -> None:
        line = "gram scope-channels.csv --layer patch=3"
        right = self.settled(line, "the signals seem to be columns", "--layout columns")
        self.assertEqual((right["length"], len(right["gram"])), (12, 2))
        self.refused("fit scope-channels.csv", "the signals seem to be columns")
        self.save("x.csv", self.rows("scope-channels.csv")[1:])
        self.refused("gram x.csv --layer patch=3", "the signals seem to be columns")

        self.write("x.csv", "0.5\n-1.5\n2\n")
        np.save(self.folder / "x.npy", [[0.5], [-1.5], [2]])
        for name in ("x.csv", "x.npy"):
            line = f"gram {name} --layer kernel=linear"
            self.assertEqual(self.settled(line, "one signal", "--layout columns")["gram"], [[6.5]])
            self.assertEqual(self.settled(line, "one signal", "--layout rows")["length"], 1)

    def test_one_column_of_decimal_commas(self) -> None:
        line = "gram x.csv --layout columns --layer kernel=linear"
        for text in ("1,5\n-0,5\n2,5\n", "volts\n1,5\n0,5\n2,5\n"):
            self.write("x.csv", text)
            self.refused(line, "put the line sep=;")
            self.write("x.csv", "sep=;\n" + text)
            self.assertEqual(self.json(line)["gram"], [[8.75]])
        self.write("x.csv", "#DIV/0!\n1.5\n2.5\n")
        self.refused(line, "'#DIV/0!'")

    def test_a_damaged_first_number_is_no_heading(self) -> None:
        line = "gram x.csv --layout columns --layer kernel=linear"
        for first in (
            "1.2.3",
            "0.5x",
            "-.5 V",
            "1e999",
            "$1.5",
            "0.5 # first",
            "about 1.5",
            "１．５",
        ):
            self.write("x.csv", f"{first}\n1.5\n-2.5\n")
            read = self.settled(line, f"line 1: this line starts with '{first}'", "--header 1")
            self.assertEqual(read["gram"], [[8.5]])
            self.assertEqual(self.json(f"{line} --header yes"), read)
            self.refused(f"{line} --header no", "is not a finite number")
        self.write("x.csv", "volts\n0.5x\n1.5\n-2.5\n")
        self.assertEqual(self.settled(line, "line 2", "--header 2")["gram"], [[8.5]])
        self.refused(f"{line} --header yes", "line 2")
        self.write("w.csv", "1.2.3\n1\n2\n2\n4\n")
        self.refused(f"{NORM} w.csv", "correct it, or delete it")

        for heading in ("Run 3", "CH1", "通道1"):
            self.write("x.csv", f"{heading}\n1.5\n-2.5\n")
            self.assertEqual(self.json(line)["gram"], [[8.5]])

    def test_a_damaged_first_signal_is_no_title(self) -> None:
        rows = "a,0.5,1.5,-2\nb,1.5,0.25,1\na,-1,2.5,0.75\n"
        for first in ("b;0.5;1;2", "b 0.5 1 2", "b,0.5V,-1V,2V"):
            self.write("x.csv", f"{first}\n{rows}")
            self.assertEqual(self.settled("fit x.csv", "damaged", "--header 1")["examples"], 3)
        for first in ("kind,400nm,402nm,404nm", "2024-01-05 12:00:00", "Run 3 of 5"):
            self.write("x.csv", f"{first}\n{rows}")
            self.assert_fit("x.csv", 3, 3, ["a", "b"])

    def test_a_missing_sample_does_not_vanish(self) -> None:
        line = "gram x.csv --layout columns --layer kernel=linear"
        for text in ('v\n1.5\n""\n2.5\n', '""\n1.5\n2.5\n', "-\n1.5\n2.5\n", "-,-\n1.5,1\n2.5,3\n"):
            self.write("x.csv", text)
            self.refused(line, "is missing")
        self.write("x.csv", 'Run 3\n""\nvolts\n1.5\n2.5\n')
        self.assertEqual(self.json(line)["gram"], [[8.5]])

    def test_times_are_no_signal(self) -> None:
        gram = self.settled(f"gram time-rounded.csv {G}", "like times", "--drop 1")["gram"]
        self.assertEqual(np.shape(gram), (2, 2))
        assert_allclose(gram[0][0], 38.948529)
        self.save("x.csv", [["time", "a", "b"], *self.rows("time-rounded.csv")])
        self.assertEqual(self.json(f"gram x.csv {G}")["gram"], gram)

        gram = self.settled(f"gram time-last.csv {G}", "like times", "--drop 2")["gram"]
        assert_allclose(gram, [[3.3473884]])
        self.assertEqual(len(self.json(f"gram time-last.csv {G} --columns 1-")["gram"]), 2)

    def test_uneven_times(self) -> None:
        read = self.settled(f"gram time-uneven.csv {G}", "not evenly spaced", "--drop 1")
        self.assertEqual(np.shape(read["gram"]), (2, 2))
        rows = self.rows("time-rounded.csv")
        for gap in range(1, len(rows) - 1):
            self.save("x.csv", [["time", "a", "b"], *rows[:gap], *rows[gap + 1 :]])
            self.refused(f"gram x.csv {G}", "not evenly spaced")

    def test_a_row_of_units(self) -> None:
        gram = self.json(f"gram units-row.csv {G}")["gram"]
        self.assertEqual(np.shape(gram), (2, 2))
        assert_allclose(gram[0][0], 28.183999)

    def test_an_extra_column_is_not_resampled_into_the_signal(self) -> None:
        self.save("clean.csv", [row[:-1] for row in self.rows("headed-test-extra.csv")])
        self.cknlab("fit headed-train.csv --resample 6 -o m.ckn")
        right = self.json("predict m.ckn clean.csv")
        self.assertEqual(self.json("predict m.ckn headed-test-extra.csv"), right)
        line = "fit headed-train.csv --resample 6 --test"
        self.assertEqual(self.json(f"{line} headed-test-extra.csv"), self.json(f"{line} clean.csv"))

        self.save("x.csv", self.rows("headed-test-extra.csv")[1:])
        for other in (f"{line} x.csv", "predict m.ckn x.csv", "predict m.ckn x.csv --labels first"):
            self.refused(other, "column 8 looks like labels")
        self.assertEqual(self.json("predict m.ckn x.csv --labels first --drop 8"), right)

    def test_a_longer_series_is_resampled_whole(self) -> None:
        header, *rows = self.rows("headed-train.csv")
        self.save("x.csv", [[*header, "s6"], *([*row, row[1]] for row in rows)])
        self.save("bare.csv", [[*row, row[1]] for row in rows])
        self.refused("fit headed-train.csv --test x.csv", "'s6' is only in this file")
        self.cknlab("fit headed-train.csv --resample 6 -o m.ckn")
        right = self.json("predict m.ckn bare.csv --labels first")
        self.assertEqual(self.json("predict m.ckn x.csv"), right)

    def test_targets_at_another_width(self) -> None:
        self.save("x.csv", [row[:-2] for row in self.rows("reg.csv")])
        fit = self.settled("fit reg.csv --resample 8 --test x.csv", "width", "--labels first")
        self.assertIn("test_rmse", fit)

    def test_other_numbers_are_not_scored_as_labels(self) -> None:
        for resample in ("", "--resample 6"):
            line = f"fit plain-train.csv {resample} --test"
            self.refused(f"{line} plain-test-index.csv", "numbers the rows")
            self.refused(f"{line} plain-test-longer.csv", "a class that the training file lacks")
            self.refused(f"{line} plain-test-longer.csv --labels first", "nothing to score")

        self.cknlab("fit plain-train.csv -o m.ckn")
        predicted = self.settled("predict m.ckn plain-test-index.csv", "column 1", "--drop 1")
        self.assertEqual(predicted["predictions"], ["0", "1", "0", "1"])
        self.save("x.csv", [row[:-1] for row in self.rows("plain-train.csv")])
        self.refused("predict m.ckn x.csv", "one column narrower")

    def test_classes_of_unequal_signals_need_no_option(self) -> None:
        rows = self.rows("plain-train.csv")
        self.save("train.csv", [row[: 5 + i % 3] for i, row in enumerate(rows)])
        self.save("test.csv", [row[: 4 + i % 2] for i, row in enumerate(rows)])
        self.save("bare.csv", [row[1 : 4 + i % 2] for i, row in enumerate(rows)])
        self.cknlab("fit train.csv --resample 6 -o m.ckn")
        bare = self.settled("predict m.ckn bare.csv", "another width", "--labels none")
        self.assertEqual(self.json("predict m.ckn test.csv")["scores"], bare["scores"])

    def test_two_arrays_in_one_file(self) -> None:
        self.refused("gram two-arrays.npy --layer patch=3", "more than one array")
        self.refused(f"{NORM} two-arrays.npy", "more than one array")

    def test_weights_from_pandas(self) -> None:
        for header in (",0", ",weight", "index,0"):
            self.write("w.csv", header + "\n0,1\n1,2\n2,2\n3,4\n")
            assert_allclose(self.json(f"{NORM} w.csv")["norm_squared"], 25)

        pairs = "norm --length 2 --layer pool=dirac --layer patch=2,kernel=power:2 --weights-file"
        self.write("clean.csv", "0,1\n1,3\n")
        for text in (",0,1\n0,0,1\n1,1,3\n", "0,1\n0,1\n1,3\n"):
            self.write("w.csv", text)
            self.assertEqual(self.json(f"{pairs} w.csv"), self.json(f"{pairs} clean.csv"))
