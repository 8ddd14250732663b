#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan for so many seconds (default 60). Needs clang, libFuzzer
# and libomp.
set -euo pipefail
cd "$(dirname "$0")/../.."
CC=clang cmake -S . -B build-fuzz -DCKN_SANITIZE=ON -DCKN_FUZZ=ON >/dev/null
cmake --build build-fuzz --target fuzz -j "$(nproc)" >/dev/null
corpus=build-fuzz/corpus
mkdir -p $corpus
printf '\0\1title\n,label,a,b\n0,x,1.5,2\n1,"y",3,4\n' >$corpus/csv
printf '\0\41sep=;\n1;0,5;2\n2;1 234,5\n' >$corpus/semicolons
printf '\0\0\377\3761\0,\0002\0\n\0' >$corpus/utf16
printf '\0\0@timeStamps true\n@seriesLength 2\n@classLabel true a b\n@data\n(0,1),(1,2):(0,3),(1,4):a\n' >$corpus/ts
printf '\0\0@attribute a real\n@attribute target {1,2}\n@data\n1,2\n' >$corpus/arff
printf '\0\0@attribute r relational\n@end r\n@attribute c {a}\n@data\n"1,2\\n3,4",a\n' >$corpus/relational
printf "\0\0\223NUMPY\1\0\67\0{'descr': '<i2', 'fortran_order': True, 'shape': (2,2)}abcdefgh" >$corpus/npy
printf '\5\0patch=0:1:3,kernel=series:1:2,pool=gauss:1:2,stride=2 pool=taps:1:2,kernel=exp:1' >$corpus/layers
printf '\6\0mod(v-u,n)==1 ? dist(u,v)^2 : sin(pi)' >$corpus/formula
printf '\6\1sum(max(x(u+j) for j in 0..1)*cos(pi*u) for u)/n-relu(x(0))^2' >$corpus/function
printf '\6\2prod(0<u<=j||floor(log2(j)) for j in 1..3)+atan2(1e-3,sqrt(u))' >$corpus/weights
printf '\6\3-1,0.5,2e3' >$corpus/alphabet
printf '\7\0' | cat - tests/data/format1-exact.ckn >$corpus/model
printf '\7\0' | cat - tests/data/format2-headings.ckn >$corpus/model2
printf '\7\0' | cat - tests/data/format3-booleans.ckn >$corpus/model3
printf '\4\0{"layout":"rows","values":2,"table":{"narrowest":4,"widest":4,"label":2,"samples":[4,3],%s\na,k,c,b\n1,2,3,4\n' \
    '"headings":["a","k","b","c"]}}' >$corpus/source
for input in tests/data/inputs/*; do
    { printf '\2\1\300'; head -c 500 "$input"; } >"$corpus/${input##*/}"
done
build-fuzz/fuzz -max_total_time="${1:-60}" -max_len=4096 -artifact_prefix=build-fuzz/ $corpus
