"""What a template needs. The README says how to write one."""

from bank.draw import Draw, require
from bank.markup import Block, Bullets, Code, Table, listed, num, plural
from bank.question import Question, count, multiple, numeric, single
from bank.template import template

__all__ = [
    "Block",
    "Bullets",
    "Code",
    "Draw",
    "Question",
    "Table",
    "count",
    "listed",
    "multiple",
    "num",
    "numeric",
    "plural",
    "require",
    "single",
    "template",
]
