"""Each input is refused in a process that has little memory and time."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

RDF = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="a:">{}</r:RDF>'
LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
READER = """
import resource, sys
import kgweld.io.readers.graphs
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print(kgweld.read(path))
    except kgweld.InputError as error:
        print(error.problem)
"""


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("g.csv", b"a" * (80 << 20))
    return content.getvalue()


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    book.save(content := io.BytesIO())
    return content.getvalue()


def constant():
    pl.select(id=pl.repeat(0, 80_000_000, dtype=pl.Int8)).write_parquet(
        content := io.BytesIO(), row_group_size=80_000_000
    )
    return content.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")
def test_input_past_a_limit_is_refused(file):
    long, deep = "x" * 17_000_000, 100_000
    cases = {
        "g.csv.gz": (gzip.compress(b"a" * (16 << 20)) * 250, "unpacks"),
        "g.zip": (zipped(), "unpacks"),
        "g.xlsx": (far_corner(), "unpacks"),
        "g.parquet": (constant(), "unpacks"),
        "long.csv": (f"id,name\n1,{long}\n", "million characters"),
        "long.ttl": (f'<a:a> <a:p> "{long}" .', "million characters"),
        "long.nt": (f'<a:a> <a:p> "{long}" .', "million characters"),
        "wide.csv": (",".join(["a"] * 50_000), "columns"),
        "deep.nt": (f"<a:a> <a:p> {'<<( <a:a> <a:p> ' * deep}<a:b>{' )>>' * deep} .", "nested"),
        "deep.rdf": (RDF.format("<a><p>" * deep + "</p></a>" * deep), "nested"),
        "deep.graphml": ("<graphml>" + "<graph><node>" * deep, "nested"),
        "deep.jsonld": ('{"a:p":' * deep + "1" + "}" * deep, "nested"),
        "laughs.rdf": (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>{RDF.format("&e9;")}', "limit"),
    }
    paths = [file(name, content) for name, (content, _) in cases.items()]
    done = subprocess.run([sys.executable, "-c", READER, *paths], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name, problem in zip(cases, done.stdout.splitlines(), strict=True):
        assert cases[name][1] in problem, name
