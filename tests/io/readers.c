#include "support.h"

#include "io/reader.h"

static ckn_dataset load(const char *text, ckn_load_options options)
{
    ckn_reader reader = ckn_reader_new(ctx, "file", options);
    return ckn_reader_run(&reader, (ckn_bytes){text, strlen(text)});
}

static const ckn_load_options AS_IS = {0};
static const ckn_load_options LABELLED = {.labels = CKN_LABELS_EXPECTED};

static void check(ckn_dataset data, const char *text)
{
    cr_assert(ckn_mat_gap(ckn_mat_as_row(ckn_signals_mat(data.signals)),
                          ROW(0.5, -1.25, 3, 4.5, 0, 6.75)) == 0 &&
                  data.signals.count == 2,
              "%s: %s", text, ckn_ctx_message(ctx));
}

TEST(readers, every_spelling_gives_the_clean_table)
{
    static const char *const spellings[] = {
        "2,0.5,-1.25,3\n7,4.5,0,6.75",
        "\xEF\xBB\xBF"
        "2,0.5,-1.25,3\r\n\r\n7,4.5,0,6.75\r\n",
        "2;0,5;-1,25;3;\r7;4,5;0;6,75;\r;;;;\r",
        "sep=;\n2;0.5;-1.25;3\n7;4.5;0;6.75\n",
        "\"2\",\"0,5\",\"-1,25\",\"3\"\n\"7\",\"4,5\",\"0\",\"6,75\"\n",
        "  2.0000000e+00  5e-1 \xE2\x88\x92"
        "1.25\t+3\n  7.0 4.5 0 6.75\n",
        "2\t0,5\t-1,25\t3\n7\t4,5\t0\t6,75\n",
        "Caf\xC3\xA9 signals, run 3\nRows,2\n\n# a comment\nClass, a, b, c\n2, 0.5, -1.25, 3\n7, "
        "4.5, "
        "0, 6.75\n",
        ",label,t0,t1,t2\n0,2,0.5,-1.25,3\n1,7,4.5,0,6.75\n",
        ",0,1,2,3\n0,2,0.5,-1.25,3\n1,7,4.5,0,6.75\n",
        "label,0.0,0.1,0.2\n2,0.5,-1.25,3\n7,4.5,0,6.75\n",
        "label,a,b,c\n-,-,-,-\n2,0.5,-1.25,3\n7,4.5,0,6.75\n",
        "label,a,b,c\n,V,V,V\n2,0.5,-1.25,3\n7,4.5,0,6.75\n",
        "\"y\" \"a\" \"b\" \"c\"\n\"1\" 2 0.5 -1.25 3\n\"2\" 7 4.5 0 6.75\n",
        "# about\n@PROBLEMNAME x\n@ClassLabel TRUE 2 7\n@DATA\n0.5,-1.25,3:2.0\n4.5,0,6.75:7\n",
        "@timeStamps true\n@classLabel true 2 "
        "7\n@data\n(0:01,0.5),(0:02,-1.25),(0:03,3):2\n(1,4.5),(2,0),(3,6.75):7\n",
        "% about\n@RELATION x\n@attribute 'a b' REAL\n@attribute b numeric\n@attribute c "
        "numeric\n@ATTRIBUTE k {2, 7}\n@Data\n"
        "0.5,-1.25,3,'2'\n4.5,0,6.75,7\n",
    };
    for (int i = 0; i < CKN_LENGTH(spellings); i++) {
        const ckn_dataset data = load(spellings[i], LABELLED);
        check(data, spellings[i]);
        cr_assert(strcmp(data.labels[0], "2") == 0 && strcmp(data.labels[1], "7") == 0 &&
                      data.task == CKN_CLASSIFICATION,
                  "%s", spellings[i]);
    }
}

TEST(readers, take_labels_from_where_they_are_told)
{
    const char *text = "a,b,kind,c\n0.5,-1.25,\"x, y\",3\n4.5,0,z,6.75\n";
    check(load(text, (ckn_load_options){.labels = CKN_LABELS_COLUMN, .column = "3"}), text);
    cr_assert_str_eq(
        load(text, (ckn_load_options){.labels = CKN_LABELS_COLUMN, .column = "Kind"}).labels[0],
        "x, y");
    text = "0.5,-1.25,3,1.5\n4.5,0,6.75,2\n";
    check(load(text, (ckn_load_options){.labels = CKN_LABELS_LAST}), text);
    cr_assert(load(text, LABELLED).task == CKN_REGRESSION);
    cr_assert(load("1,2,3\n2,3,4\n", AS_IS).signals.length == 3);
    cr_assert(load("0.0,1.0,2.0\n0.5,3,4\n", AS_IS).signals.count == 2);
}

TEST(readers, put_channels_last)
{
    static const char *const texts[] = {"1,4,2,5,3,6\n", "@classLabel false\n@data\n1,2,3:4,5,6\n",
                                        "@attribute r relational\n@attribute a numeric\n@end "
                                        "r\n@attribute c {a}\n@data\n'1,2,3\\n4,5,6',a\n"};
    for (int i = 0; i < CKN_LENGTH(texts); i++) {
        const ckn_signals x = load(texts[i], (ckn_load_options){.channels = 2}).signals;
        SAME(ckn_signal(x, 0), ckn_mat_reshape(ROW(1, 4, 2, 5, 3, 6), 3, 2), 0);
    }
}

TEST(readers, resample_unequal_lengths)
{
    SAME(ckn_mat_as_row(ckn_signals_mat(
             load("1.5,1.5\n2.5,2.5,2.5,NaN\n", (ckn_load_options){.resample = 3}).signals)),
         ROW(1.5, 1.5, 1.5, 2.5, 2.5, 2.5), 1e-15);
}

TEST(readers, say_what_is_wrong_and_where)
{
    static const char *const faults[][2] = {
        {"1.5,2,3\n1.5,2\n", "line 2: the signal has length 2"},
        {"1.5,2,3\n\n1.5,,3\n", "line 3: sample 2 is missing"},
        {"1.5,2,3\n#N/A,2,3\n", "line 2: sample 1 is missing"},
        {"nan,nan\n1.5,2.5\n", "line 1: sample 1 is missing"},
        {"1.5,2,3\n1.5,2 V,3\n", "line 2: value 2, '2 V'"},
        {"1.5,1e999,3\n1.5,2,3\n", "'1e999'"},
        {"1,0.5,0.25\n2,0.3,0.1\n", "column 1 looks like labels"},
        {"0.5,0.25,a\n0.3,0.1,b\n", "column 3 holds words"},
        {"1,234\t2,345\n3,456\t4\n", "decimals or thousands"},
        {"0.5,1.5\n0.5,2.5\nTotal,4\n", "totals"},
        {"a,b,c\n", "no signals"},
        {"(0.5),(1.5),2.5\n0.5,1.5,2.5\n", "line 1: value 1, '(0.5)'"},
        {"", "no signals"},
        {"@classLabel true a\n", "no @data"},
        {"@classLabel true abc\n@data\n1,2:abc\n1,2:ab", "line 4: the label 'ab'"},
        {"@classLabel true a\n@data\n1,2:a\n1,2", "line 4: there is no ':'"},
        {"@seriesLength 3\n@data\n1,2\n", "not what the header declares"},
        {"@attribute a real\n@attribute b real\n@data\n1\n", "line 4: there are 1 values"},
        {"\x93NUMPY\x01", "cut short"},
    };
    for (int i = 0; i < CKN_LENGTH(faults); i++)
        REFUSED(load(faults[i][0], AS_IS), faults[i][1]);
    REFUSED(load("a,b,y\n0.5,1.5,1\n2.5,0.5,2\n", LABELLED),
            "column 3 ('y') is headed like labels");
    REFUSED(load("0,1,2,3\n2,0.5,-1.25,3\n7,4.5,0,6.75\n", LABELLED), "could be a header");
    REFUSED(load("PK\3\4\x81", AS_IS), "binary zip");
}

static void check_labels(const char *text, const char *first, const char *second)
{
    const ckn_dataset data = load(text, LABELLED);
    check(data, text);
    cr_assert_str_eq(data.labels[0], first);
    cr_assert_str_eq(data.labels[1], second);
}

TEST(readers, labels_are_any_text)
{
    static const char *const names[] = {"@home",         "'tis",       "a/b", "3D2",  "007",
                                        "A\xE2\x88\x92", "a\xC2\xA0z", "5\"", "Total"};
    for (int i = 0; i < CKN_LENGTH(names); i++)
        check_labels(ckn_format(ctx, "%s,0.5,-1.25,3\nit's,4.5,0,6.75\n", names[i]), names[i],
                     "it's");
    check_labels("\"NA\",0.5,-1.25,3\n\"a\n\n\"\"b\"\"\",4.5,0,6.75\n", "NA", "a\n\n\"b\"");
    check_labels("#1,0.5,-1.25,3\n#2,4.5,0,6.75\n", "#1", "#2");
    check_labels("\"%\",0.5,-1.25,3\n\"//x\",4.5,0,6.75\n", "%", "//x");
    check_labels("a,0.5,-1.25,3\n# a,1,1,1\n#a remark\nb,4.5,0,6.75\n", "a", "b");
    static const char *const marked[] = {"#a", "#1", "% fat", "//x"};
    for (int i = 0; i < CKN_LENGTH(marked); i++)
        REFUSED(
            load(ckn_format(ctx, "a,0.5,-1.25,3\n%s,1,1,1\nb,4.5,0,6.75\n", marked[i]), LABELLED),
            "line 2: this could be a comment");
    REFUSED(load("NA,0.5,1\nb,1.5,2\n", LABELLED), "line 1: the label is missing");
}

TEST(readers, arff_follows_weka)
{
    static const char *const files[][4] = {
        {"{a,b}", "0.5 -1.25\t3 , a% note\n4.5,0,6.75,b,{1}\n", "a", "b"},
        {"{ a b }", "{0 0.5,1 -1.25, 2 3}\n{0 4.5,2 6.75,3 b}, {1}\n", "a", "b"},
        {"{'a\\tb',\"%\\\\\"} % why", "0.5,-1.25,3,'a\\tb'\n4.5,0,6.75,'\\%\\\\'\n", "a\tb", "%\\"},
        {"{'}','?'}", "0.5,-1.25,3,'}'\n4.5,0,6.75,'?'\n", "}", "?"},
        {"{1.0,02}", "0.5,-1.25,3,1\n4.5,0,6.75,2\n", "1.0", "02"},
        {"{10%,red wine}", "0.5,-1.25,3,10%\n4.5,0,6.75,red wine % dry\n", "10%", "red wine"},
        {"string", "0.5,-1.25,3,NA\n%1,1,1,x\n4.5,0,6.75,2.0\n", "NA", "2.0"},
    };
    const char *start = "@relation r\n@attribute a real\n@attribute 'b {}' integer\n@attribute c "
                        "numeric\n@attribute k";
    for (int i = 0; i < CKN_LENGTH(files); i++)
        check_labels(ckn_format(ctx, "%s %s\n@data\n%s", start, files[i][0], files[i][1]),
                     files[i][2], files[i][3]);

    static const char *const faults[][2] = {
        {"1,2,3,?", "the label is missing"}, {"1,?,3,a", "sample 2 is missing"},
        {"1,,3,a", "sample 2 is missing"},   {"1,2,3,c", "not one that the header declares"},
        {"{2 1,1 1}", "rising indices"},     {"{0 1,1", "cut short"}};
    for (int i = 0; i < CKN_LENGTH(faults); i++)
        REFUSED(load(ckn_format(ctx, "%s {a,b}\n@data\n%s\n", start, faults[i][0]), LABELLED),
                faults[i][1]);
}

TEST(readers, columns_are_chosen_and_dropped)
{
    const char *text = "when,c,kind,a-1,b,note\nMon,3,x,0.5,-1.25,ok\nTue,6.75,y,4.5,0,bad\n";
    static const char *const lists[] = {"a-1,b,c", "4-5,2", "4,B, 2"};
    for (int i = 0; i < CKN_LENGTH(lists); i++)
        check(load(text, (ckn_load_options){.labels = CKN_LABELS_COLUMN,
                                            .column = "kind",
                                            .columns = lists[i]}),
              lists[i]);
    check(load(text, (ckn_load_options){.labels = CKN_LABELS_EXPECTED,
                                        .columns = "4-,2",
                                        .drop = "when,6"}),
          text);

    REFUSED(load(text,
                 (ckn_load_options){.labels = CKN_LABELS_COLUMN, .column = "kind", .drop = "when"}),
            "column 6 ('note') holds words");
    REFUSED(load(text, (ckn_load_options){.labels = CKN_LABELS_EXPECTED, .columns = "4-5"}),
            "which of them");
    REFUSED(load(text, (ckn_load_options){.columns = "4,4-5"}), "chosen twice");
    REFUSED(load(text, (ckn_load_options){.columns = "5-4"}), "backwards");
    REFUSED(load(text, (ckn_load_options){.drop = "7"}), "no column '7'");
    REFUSED(load(text, (ckn_load_options){.drop = "1-"}), "every column");
}

TEST(readers, channels_follow_the_layout)
{
    const ckn_mat right = ckn_mat_reshape(ROW(1, 4, 2, 5.5, 7, 6), 3, 2);
    ckn_load_options options = {.channels = 2, .arrangement = CKN_CHANNELS_FIRST};
    SAME(ckn_signal(load("1,2,7,4,5.5,6\n", options).signals, 0), right, 0);
    options.arrangement = CKN_IN_COLUMNS;
    SAME(ckn_signal(load("time,a,b\n0,1,4\n1,2,5.5\n2,7,6\n", options).signals, 0), right, 0);
}
