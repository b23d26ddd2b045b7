"""Chapter 1: speed-up, efficiency, overhead, and the laws of Amdahl and Gustafson."""

import math
from fractions import Fraction

from bank import Draw, Question, Table, count, num, numeric, require, single, template

CORES = [4, 6, 8, 12, 16, 24, 32, 48, 64]


def amdahl(f: Fraction, p: int) -> Fraction:
    return 1 / (f + (1 - f) / p)


def gustafson(f_p: Fraction, p: int) -> Fraction:
    return f_p + (1 - f_p) * p


def karp_flatt(speedup: Fraction, p: int) -> Fraction:
    return (1 / speedup - Fraction(1, p)) / (1 - Fraction(1, p))


@template("Speed-up, efficiency and overhead", points=2)
def efficiency(draw: Draw) -> Question:
    p = draw.choice(CORES)
    best = draw.integer(120, 900, 10)
    one_thread = best + best * draw.integer(10, 40, 5) // 100
    parallel = math.ceil(Fraction(one_thread * 100, p * draw.integer(50, 90)))
    speedup = Fraction(best, parallel)
    return numeric(
        f"The best serial program for a problem takes {best} s. A parallel program for the same "
        f"problem takes {num(one_thread)} s on one core and {parallel} s on {p} cores. What is its "
        f"efficiency $E$ on {p} cores, with the baseline that gives a fair speed-up? An efficiency "
        "of 1 means linear speed-up.",
        speedup / p,
        f"The baseline is the best serial program, so $S = T_1 / T_p = {best} / {parallel} = "
        f"{num(speedup)}$, and $E = S / {p} = {num(speedup / p, 3)}$.",
        given={"p": p, "best": best, "parallel": parallel},
        decimals=2,
        mistakes=[Fraction(one_thread, parallel * p)],
    )


@template("Amdahl's law", points=2)
def amdahl_speedup(draw: Draw) -> Question:
    p = draw.choice(CORES)
    total = draw.choice([50, 80, 100, 125, 200, 250, 400, 500])
    serial = draw.integer(2, total // 5)
    f = Fraction(serial, total)
    return numeric(
        f"On one core, a program takes {total} s, of which {serial} s are spent in code that "
        "cannot run in parallel. The rest can be divided evenly among any number of cores, at no "
        f"extra cost. What is the speed-up on {p} cores?",
        amdahl(f, p),
        f"The serial fraction is $f = {serial} / {total} = {num(f)}$. By Amdahl's law, "
        f"$S = 1 / (f + (1 - f) / p) = 1 / ({num(f)} + {num(1 - f)} / {p}) = "
        f"{num(amdahl(f, p), 2)}$.",
        given={"p": p, "total": total, "serial": serial},
        decimals=2,
        mistakes=[gustafson(f, p), (1 - f) * p, 1 / f],
    )


@template("Amdahl's law", points=3)
def cores_for_speedup(draw: Draw) -> Question:
    percent = draw.integer(1, 12)
    f = Fraction(percent, 100)
    target = draw.integer(4, math.floor(Fraction(85, percent)))
    bound = (1 - f) / (Fraction(1, target) - f)
    # A bound close to a whole number would make the answer depend on how students round.
    require(Fraction(1, 5) <= bound % 1 <= Fraction(4, 5))
    return count(
        f"A program has a serial fraction of {percent}%, measured on one core. According to "
        "Amdahl's law, what is the smallest number of cores that gives a speed-up of at least "
        f"{target}?",
        math.ceil(bound),
        f"The condition $f + (1 - f) / p <= 1 / S$ gives $p >= (1 - f) / (1 / S - f) = "
        f"{num(1 - f)} / (1 / {target} - {num(f)}) = {num(bound, 2)}$. The next whole number is "
        f"{math.ceil(bound)}.",
        given={"percent": percent, "target": target},
        mistakes=[math.ceil(target / (1 - f))],
    )


@template("The Karp-Flatt metric", points=3)
def karp_flatt_diagnosis(draw: Draw) -> Question:
    cores = draw.choice([(2, 8, 32), (4, 16, 64), (4, 8, 32), (3, 12, 48)])
    first = Fraction(draw.integer(2, 9), 100)
    growth = draw.choice([0, 0, 0, 1, 2, 3])
    metrics = [first + Fraction(growth * step, 100) for step in (0, 1, 3)]
    speedups = [Fraction(num(amdahl(f, p), 2)) for f, p in zip(metrics, cores, strict=True)]
    measured = [karp_flatt(s, p) for s, p in zip(speedups, cores, strict=True)]
    require([num(f, 2) for f in measured] == [num(f, 2) for f in metrics])
    require(speedups == sorted(speedups))
    causes = ["serial code alone explains the results", "some cost grows with $p$"]
    # The wrong value is the metric without its term 1/p.
    values = [num(metrics[-1], 2), num(1 / speedups[-1], 2)]
    require(values[0] != values[1])
    choices = [f"$f_e = {value}$, and {cause}." for value in values for cause in causes]
    right = choices.pop(1 if growth else 0)
    return single(
        [
            "These speed-ups were measured for a problem of fixed size.",
            Table(
                ["Cores $p$", *map(str, cores)],
                [["Speed-up $S$", *(num(s) for s in speedups)]],
            ),
            "Compute the Karp-Flatt metric $f_e$ for each column, rounded to 2 decimal places. "
            f"What is its value on {cores[-1]} cores, and what do the three values show?",
        ],
        right,
        choices,
        f"The formula $f_e = (1 / S - 1 / p) / (1 - 1 / p)$ gives {num(metrics[0])}, "
        f"{num(metrics[1])} and {num(metrics[2])}. The metric "
        + (f"rises, so {causes[1]}." if growth else f"is constant, so {causes[0]}."),
        given={"cores": cores, "speedups": speedups},
    )


@template("Gustafson's law", points=2)
def scaled_speedup(draw: Draw) -> Question:
    p = draw.choice([4, 6, 8, 12, 16, 24])
    total = draw.choice([40, 50, 80, 100, 200, 250])
    serial = draw.integer(2, total // 3)
    f_p = Fraction(serial, total)
    return numeric(
        f"A run on {p} cores takes {total} s. For {serial} s of this time, one core executes "
        "serial code. For the rest of the time, all the cores do useful work, with no overhead. "
        "What is the speed-up of this run over a run of the same problem on one core?",
        gustafson(f_p, p),
        f"The fraction $f_p = {serial} / {total} = {num(f_p)}$ refers to the parallel run, so "
        f"Gustafson's law applies: $S = f_p + (1 - f_p) p = {num(f_p)} + {num(1 - f_p)} * {p} = "
        f"{num(gustafson(f_p, p), 2)}$.",
        given={"p": p, "total": total, "serial": serial},
        decimals=2,
        mistakes=[amdahl(f_p, p), p, (1 - f_p) * p],
    )


@template("Isoefficiency", points=3)
def isoefficiency(draw: Draw) -> Question:
    steps = draw.integer(3, 9)
    p = 2**steps
    cost = draw.choice([2, 4, 5, 10, 20, 50])
    percent = draw.choice([60, 75, 80, 90, 95])
    ratio = Fraction(percent, 100 - percent)
    overhead = cost * p * steps
    return count(
        f"An algorithm takes the time $T_1 = n$ on one processor and $T_p = n / p + {cost} log_2 "
        f"p$ on $p$ processors. What is the smallest $n$ for which the efficiency on {p} "
        f"processors is at least {num(Fraction(percent, 100))}?",
        int(ratio * overhead),
        f"The overhead is $T_o = p T_p - T_1 = {cost} p log_2 p = {num(overhead)}$. From "
        f"$E = T_1 / (T_1 + T_o)$ it follows that $n = T_o E / (1 - E) = {num(overhead)} * "
        f"{num(ratio)} = {num(ratio * overhead)}$.",
        given={"p": p, "cost": cost, "percent": percent},
    )
