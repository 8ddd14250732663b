"""Files as people export them, each with its right result."""

import shutil

import numpy as np
from numpy.testing import assert_allclose

from support import ROOT, Case

L = "--layer kernel=linear"
TARGETS = [10.5, 20.5, 30.5, 40.5]


class WithInputs(Case):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "tests" / "data" / "inputs", self.folder, dirs_exist_ok=True)

    def predictions(self, fitting: str, name: str) -> list[float]:
        self.cknlab(f"fit {fitting} -o m.ckn")
        return self.json(f"predict m.ckn {name}")["predictions"]

    def assert_fit(self, line: str, count: int, length: int, classes: list[str]) -> None:
        fit = self.json(f"fit {line}")
        self.assertEqual((fit["examples"], fit["length"], fit["classes"]), (count, length, classes))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)


class Inputs(WithInputs):
    def test_a_model_remembers_its_label_column(self) -> None:
        for name, labels in (("target_last.csv", "last"), ("target_last_named.csv", "fat")):
            fitting = f"{name} --labels {labels} --lambda 0"
            for other in ("target_last.csv", "target_last_named.csv", "test_unlabelled.csv"):
                assert_allclose(self.predictions(fitting, other), TARGETS)

    def test_a_label_is_not_resampled_into_the_signal(self) -> None:
        first = self.predictions("reg.csv --resample 32", "reg.csv")[:3]
        assert_allclose(first, [50.33, 51.98, 56.16], atol=0.005)
        first = self.predictions("reg.csv --resample 39", "reg_unlabelled.csv")[0]
        assert_allclose(first, 50.37, atol=0.005)

    def test_a_test_file_needs_labels(self) -> None:
        for options in ("", "--resample 4", "--resample 3", "--labels first --resample 4"):
            line = f"fit columns_train.csv --test test_unlabelled.csv {options}"
            self.refused(line, "the test file has no labels")
        self.refused("fit target_last.csv --labels last --test test_unlabelled.csv", "no labels")

    def test_columns_go_by_their_headings(self) -> None:
        fit = self.json("fit columns_train.csv --lambda 0 --test columns_reordered.csv")
        self.assertLess(fit["test_rmse"], 1e-9)
        both = self.json(f"gram columns_train.csv columns_reordered.csv --labels first {L}")
        alone = self.json(f"gram columns_train.csv --labels first {L}")
        assert_allclose(both["gram"], alone["gram"])

        path = self.folder / "columns_reordered.csv"
        path.write_text(path.read_text().replace(",d,", ",e,"))
        self.refused("fit columns_train.csv --test columns_reordered.csv", "'d' is only in")
        path.write_text("label,a,b,d\n10.5,0.5,1.5,0.25\n")
        self.refused("fit columns_train.csv --test columns_reordered.csv", "'c' is only in")

    def test_no_row_vanishes_as_a_comment(self) -> None:
        self.refused(f"gram excel_na_first.csv {L}", "line 2: sample 1 is missing")
        self.assert_fit("hash.csv --labels first", 12, 8, ["#1", "b", "c"])
        self.assert_fit("hash.arff", 4, 2, ["#1", "#2", "x"])

        (self.folder / "x.csv").write_text("0.5,1.5,2\n#0.25,1,2\n1.5,-2,0.5\n")
        self.refused(f"gram x.csv {L}", "line 2: this could be a comment")

    def test_labels_are_text(self) -> None:
        self.assert_fit("na.csv --labels first", 12, 8, ["Asian/American", "b", "c"])
        self.assert_fit("NA.arff", 2, 3, ["EU", "NA"])
        self.assert_fit("newline.csv --labels first", 12, 8, ["a\nb", "b", "c"])
        self.assert_fit("num.arff", 2, 3, ["1.1", "1.10"])
        self.assertEqual(self.json("fit num.arff --test num.arff")["test_accuracy"], 1)

    def test_row_names_are_no_sample(self) -> None:
        self.assert_fit("r_table_subset.txt --labels 2", 4, 4, ["1", "2"])
        self.assert_fit("r_table_subset.txt", 4, 4, ["1", "2"])

    def test_the_target_of_an_arff_file(self) -> None:
        self.refused("fit target_last.arff", "--labels last")
        fitting = "target_last.arff --labels last --lambda 0"
        assert_allclose(self.predictions(fitting, "target_last.arff"), [20.5, 30.5, 35.5])
        self.refused("fit nominal-target.arff", "('sex') is nominal")
        fitting = "nominal-target.arff --columns 1- --lambda 0"
        assert_allclose(self.predictions(fitting, "nominal-target.arff"), [0.7, 0.9])
        self.assert_fit("nominal-target.arff --drop sex", 2, 2, [])
        self.assert_fit("nominal-target.arff --labels sex", 2, 2, ["0", "1"])

    def test_declared_labels_say_nothing_of_a_plain_table(self) -> None:
        for text in ("a,1.5,2,3\nb,4,5.5,6\n", "1.5,2,3\n4,5.5,6\n"):
            (self.folder / "x.csv").write_text(text)
            self.assertEqual(self.predictions("comment.arff", "x.csv"), ["a", "b"])

    def test_signals_of_unequal_lengths_keep_their_labels(self) -> None:
        rows = [line.split(",") for line in (self.folder / "reg.csv").read_text().split()]
        signals = [row[1 : 30 + i % 5] for i, row in enumerate(rows)]
        labelled = [[*signal, row[0]] for signal, row in zip(signals, rows, strict=True)]
        for name, table in (("x.csv", labelled), ("few.csv", labelled[:3]), ("bare.csv", signals)):
            (self.folder / name).write_text("".join(",".join(row) + "\n" for row in table))

        fitting = "x.csv --labels last --resample 32 --lambda 0"
        targets = [float(row[0]) for row in rows]
        self.assertLess(self.json(f"fit {fitting} --test few.csv")["test_rmse"], 1e-6)
        self.refused(f"fit {fitting} --test bare.csv", "no labels")
        for name, count in (("x.csv", 12), ("few.csv --labels last", 3), ("bare.csv", 12)):
            assert_allclose(self.predictions(fitting, name), targets[:count])

    def test_labels_in_the_last_column(self) -> None:
        self.refused("fit adc_label_last.csv", "column 5 looks like labels")
        self.assert_fit("adc_label_last.csv --labels last", 6, 4, ["0", "1"])
        self.refused(f"gram one_class_label_last.csv {L}", "--labels last")
        gram = self.json(f"gram one_class_label_last.csv --labels last {L}")["gram"]
        assert_allclose(gram[0][0], 2.8125)

    def test_the_rules_of_weka(self) -> None:
        self.assert_fit("comment.arff", 2, 3, ["a", "b"])
        self.assert_fit("tabs.arff", 2, 3, ["a", "b"])
        self.assert_fit("esc.arff", 2, 3, ["b", "it's"])
        self.refused("fit weight.arff", "instance weights")

    def test_a_ts_file_without_labels(self) -> None:
        assert_allclose(self.json(f"gram nolabel.ts {L}")["gram"], [[15.25, 35], [35, 82.25]])

    def test_channels_before_positions(self) -> None:
        line = "gram aeon_layout.npy --layer patch=3,kernel=exp,pool=global"
        assert_allclose(self.json(f"{line} --layout channels-first")["gram"][0][0], 0.982716, 1e-6)
        self.refused(line, "--layout channels-first")

    def test_signals_in_columns(self) -> None:
        self.refused(f"gram scope.csv {L}", "--layout columns")
        for options in ("", "--drop 1", "--columns 'CH1 (V)'"):
            read = self.json(f"gram scope.csv {L} --layout columns {options}")
            self.assertEqual(read["length"], 8)
            assert_allclose(read["gram"], [[12.125]])

        (self.folder / "x.csv").write_text("volts,time\n3,0\n4,0.5\n")
        assert_allclose(self.json(f"gram x.csv {L} --layout columns")["gram"], [[25]])

    def test_a_header_of_wavelengths(self) -> None:
        self.refused(f"gram wavelength_header.csv {L}", "--header yes")
        gram = self.json(f"gram wavelength_header.csv {L} --header yes")["gram"]
        assert_allclose(gram, [[2.8125, -0.75], [-0.75, 9.3125]])

    def test_other_formats_are_named(self) -> None:
        self.refused(f"gram octave_sparse.txt {L}", "Octave's header")
        self.refused(f"gram octave_X_y.txt {L}", "Octave's header")
        self.refused("fit libsvm.txt", "'1:0.5' is not a number")
        self.refused("fit table.csv.gz", "gunzip")
        self.refused("fit arrays.npz", "unzip")

        one_matrix = (self.folder / "octave_X_y.txt").read_text().split("# name: y")[0]
        (self.folder / "x.txt").write_text(one_matrix)
        assert_allclose(self.json(f"gram x.txt {L}")["gram"][0], [2.8125, -0.75])

    def test_exponents_of_fortran(self) -> None:
        gram = self.json(f"gram fortran_d.txt --labels first {L}")["gram"]
        assert_allclose(gram[0], [2.75, -0.875])
        self.assert_fit("fortran_d.txt", 2, 3, ["1", "2"])

    def test_whole_numbers_are_classes_unless_they_could_be_counts(self) -> None:
        self.assertEqual(len(self.json("fit counts.csv")["classes"]), 8)
        self.write("x.csv", "34,0.5,1.5\n51,1.5,0.25\n34,-1,2.5\n29,0.75,0.5\n")
        self.refused("fit x.csv", "(pass --task regression or --task classification)")
        self.assert_fit("x.csv --task regression", 4, 2, [])

    def test_a_damaged_target_does_not_make_classes(self) -> None:
        path = self.folder / "reg.csv"
        path.write_text(path.read_text().replace("51.92", "about 52"))
        self.refused("fit reg.csv", "line 2: the label 'about 52'")
        self.assertEqual(len(self.json("fit reg.csv --task classification")["classes"]), 12)

    def test_tiny_targets(self) -> None:
        usual = self.json("fit reg.csv --test reg.csv")
        tiny = self.json("fit reg_tiny.csv --test reg_tiny.csv")
        self.assertEqual(tiny["lambda"], usual["lambda"])
        for key in ("loo_rmse", "test_rmse"):
            assert_allclose(tiny[key], usual[key] * 1e-172)
        assert_allclose(tiny["log10_norm_squared"], np.log10(usual["norm_squared"]) - 344)
        self.assertIsNone(tiny["norm_squared"])

    def test_a_clean_table_gets_no_note(self) -> None:
        self.assertEqual(self.cknlab(f"gram reg_unlabelled.csv {L}").stderr, "")
        self.assertEqual(self.cknlab("fit reg.csv --labels first").stderr, "")

    def test_a_model_of_format_1_asks_where_it_cannot_tell(self) -> None:
        """They were fitted on reg.csv, and on the last column of target_last.csv."""
        data = ROOT / "tests" / "data"
        resampling = f"predict {data}/format1-resample.ckn"
        for name, labels in (("reg.csv", "first"), ("reg_unlabelled.csv", "none")):
            self.refused(f"{resampling} {name}", "(pass --labels first or --labels none")
            first = self.json(f"{resampling} {name} --labels {labels}")["predictions"][:3]
            assert_allclose(first, [50.33, 51.98, 56.16], atol=0.005)

        last = f"predict {data}/format1-last.ckn"
        self.refused(f"{last} target_last.csv", "does not record which column")
        assert_allclose(self.json(f"{last} target_last.csv --labels last")["predictions"], TARGETS)
        assert_allclose(self.json(f"{last} test_unlabelled.csv")["predictions"], TARGETS)

    def test_a_model_of_format_2_still_predicts(self) -> None:
        """It was fitted on columns_train.csv with --lambda 0."""
        model = ROOT / "tests" / "data" / "format2-headings.ckn"
        assert_allclose(self.json(f"predict {model} columns_reordered.csv")["predictions"], TARGETS)


class Headings(WithInputs):
    def test_a_heading_names_the_column_under_it(self) -> None:
        rows = (self.folder / "trailing-header.csv").read_text().partition("\n")[2]
        self.write("two-empty.csv", "x1,x2,,\n" + rows)
        for name in ("trailing-header.csv", "two-empty.csv"):
            fit = self.json(f"fit {name} --labels last --drop x1")
            assert_allclose(fit["norm_squared"], 1.85622, rtol=3e-6)
            self.assertEqual(fit, self.json(f"fit {name} --labels last --columns x2,3"))

    def test_a_header_that_is_one_short(self) -> None:
        rows = (self.folder / "trailing-header.csv").read_text().partition("\n")[2]
        self.write("x.csv", "x1,x2,x3\n" + rows)
        self.refused("fit x.csv --labels last --drop x1", "a heading if every column has one")

        self.write("x.csv", "label,x1,x2\n40,7.5,0.5,1.5\n170,2.5,1.5,0.1\n23,9.5,0.6,1.4\n")
        self.refused("fit x.csv", "the labels could be column 1 or 2")
        self.assert_fit("x.csv --labels 2 --drop 1", 3, 2, [])

    def test_a_title_may_start_like_a_binary_file(self) -> None:
        rows = (self.folder / "matlab-title.csv").read_text().partition("\n")[2]
        self.assert_fit("matlab-title.csv", 4, 3, ["a", "b"])
        for title in ("Octave-1-band data", "cknlab-model run", "BZh"):
            self.write("x.csv", f"{title}\n{rows}")
            self.assert_fit("x.csv", 4, 3, ["a", "b"])

        (self.folder / "x.mat").write_bytes(b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM")
        self.refused("fit x.mat", "binary MATLAB file")

    def test_an_empty_column_of_labels(self) -> None:
        rows = ["0.51,1.52,-2.25", "1.53,0.14,0.25", "0.62,1.41,-1.95", "1.44,0.27,0.35"]
        self.write("bare.csv", "".join(f",{row}\n" for row in rows))
        self.write("last.csv", "s1,s2,s3,label\n" + "".join(f"{row},\n" for row in rows))
        for line in (
            "empty-labels.csv",
            "empty-labels.csv --labels first",
            "bare.csv",
            "last.csv",
            "last.csv --labels last",
        ):
            self.assertRegex(self.cknlab(f"fit {line}", 2).stderr, "labels? (is|are) missing")
        self.refused("fit empty-labels.csv --labels kind", "the label is missing")
        self.refused("fit last.csv --labels label", "no column 'label' with values")
        self.assert_fit("bare.csv --labels 2", 4, 2, [])

        self.write("margin.csv", ",t,s2,s3\n" + "".join(f",{row}\n" for row in rows))
        self.assert_fit("margin.csv", 4, 2, [])
        self.assertEqual(self.predictions("matlab-title.csv", "empty-labels.csv"), list("abab"))

    def test_an_empty_column_of_weights(self) -> None:
        norm = "norm --length 4 --layer pool=dirac --layer patch=3,kernel=power:2 --weights-file"
        self.refused(f"{norm} weights-empty-column.csv", "the last column is empty")

        text = (self.folder / "weights-empty-column.csv").read_text()
        self.write("filled.csv", text.replace(",\n", ",0\n"))
        self.write("commas.csv", text.replace(",\n", ",0,\n"))
        self.assertEqual(self.json(f"{norm} commas.csv"), self.json(f"{norm} filled.csv"))

    def test_a_header_in_a_comment(self) -> None:
        table = np.loadtxt(self.folder / "commented-header.csv", delimiter=",")
        np.savetxt(self.folder / "clean.csv", np.roll(table, 1, axis=1), delimiter=",")
        right = self.json("fit clean.csv")
        self.assertEqual(self.json("fit commented-header.csv"), right)
        for options in ("", "--header yes"):
            self.assertEqual(self.json(f"fit commented-header.csv --labels label {options}"), right)

        for names in ("a b c label", "run 3\na, b, c, label", "400,402,404,label"):
            for delimiter in ", \t":
                np.savetxt(self.folder / "x.txt", table, delimiter=delimiter, header=names)
                self.assertEqual(self.json("fit x.txt --labels label"), right)

        np.savetxt(self.folder / "x.csv", table, delimiter=",", header="made by a script")
        self.assertEqual(self.json("fit x.csv --labels last"), right)
        self.refused("fit commented-header.csv --header no --labels label", "no column 'label'")

    def test_a_class_may_be_called_label(self) -> None:
        self.assert_fit("first-row-label.csv", 4, 3, ["calm", "label"])

        rows = "calm,1.53,0.14,0.25\nstorm,0.62,-1.41,1.95\ncalm,1.44,0.27,0.35\n"
        self.write("x.csv", "label,0.51,-1.52,2.25\n" + rows)
        self.refused("fit x.csv", "could be a header")
        self.assert_fit("x.csv --header no", 4, 3, ["calm", "label", "storm"])
        self.assert_fit("x.csv --header yes", 3, 3, ["calm", "storm"])
        self.write("x.csv", "label,0.1,0.2,0.3\n" + rows)
        self.assert_fit("x.csv", 3, 3, ["calm", "storm"])

    def test_the_ts_files_of_aeon(self) -> None:
        self.assert_fit("blank-in-label.ts", 2, 3, ["left hand", "right hand"])

        text = (self.folder / "blank-in-label.ts").read_text()
        self.write("x.ts", text.replace("@dimension 1", "@dimension 2"))
        self.refused("fit x.ts", "not what the header declares")
        self.write("x.ts", text.rstrip()[:-1])
        self.refused("fit x.ts", "'right han' is not one that the header declares")

    def test_numbers_that_headed_the_training_file(self) -> None:
        self.write("x.csv", "label,400,402,404\n1,0.5,-1.5,2\n2,1.5,0.25,1\n1,0.25,-1,2.5\n")
        self.write("bare.csv", "400,402,404\n1.5,0.25,1\n")
        self.assertEqual(self.predictions("x.csv", "bare.csv"), ["2"])

    def test_resampling_hides_no_stray_column(self) -> None:
        self.cknlab("fit columns_train.csv --resample 4 -o m.ckn")
        self.write("x.csv", "c,b,a\n0.5,1.5,-2\n")
        self.refused("predict m.ckn x.csv", "'d' is only in")
        self.write("x.csv", "time,label,a,b,c,d\n0.1,10.5,0.5,1.5,-2,1\n0.2,20.5,1.5,0.5,1,-1\n")
        right = self.json("predict m.ckn x.csv --drop 1")
        self.assertEqual(self.json("predict m.ckn x.csv"), right)

    def test_a_fit_lists_its_classes(self) -> None:
        listed = "classes        Ritafe\u00e9 (4), storm (4)\n"
        self.assertIn(listed, self.cknlab("fit label-nfd.csv").stdout)
        self.assertEqual(self.json("fit label-nfd.csv")["class_counts"], [4, 4])
        self.assertIn("a\\x0Ab (4)", self.cknlab("fit newline.csv --labels first").stdout)
