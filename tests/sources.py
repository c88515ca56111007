"""The plugin's own files, for the tests that read them."""

import ast

import project
from project import ROOT

SOURCES = [name for name in project.shipped_files() if name.endswith(".py")]


def read(name):
    return (ROOT / name).read_text("utf-8")


def nodes(name):
    return ast.walk(ast.parse(read(name)))
