"""Chapter 21: parallel algorithms, OpenMP's teams and mappings, and sparse direct solvers."""

from fractions import Fraction

from bank import (
    Code,
    Draw,
    Question,
    count,
    listed,
    multiple,
    num,
    numeric,
    require,
    single,
    template,
)
from templates.gpu_model import PCIE_BANDWIDTHS
from templates.quantities import DECIMAL_UNITS, commas, sum_of

# Whether an operation on unsigned integers is associative, and whether it is commutative.
OPERATIONS = {
    "a + b": (True, True),
    "a * b": (True, True),
    "a ^ b": (True, True),
    "a + b + 1": (True, True),
    "std::max(a, b)": (True, True),
    "a + b + a * b": (True, True),
    "b": (True, False),
    "b != 0 ? b : a": (True, False),
    "a != 0 ? a : b": (True, False),
    "(a + b) / 2": (False, True),
    "a * a + b * b": (False, True),
    "a * b + 1": (False, True),
    "a - b": (False, False),
    "a + b * b": (False, False),
    "10 * a + b": (False, False),
}


@template("Standard parallel algorithms", points=2)
def valid_operations(draw: Draw) -> Question:
    reorders = draw.flip()
    offered = draw.sample(list(OPERATIONS), 5)
    faults = {}
    for operation in offered:
        associative, commutative = OPERATIONS[operation]
        if not associative:
            faults[operation] = f"`{operation}` is not associative."
        elif reorders and not commutative:
            faults[operation] = f"`{operation}` is not commutative."
    call = (
        "std::reduce(std::execution::par, v.begin(), v.end(), 0U, op);"
        if reorders
        else "std::inclusive_scan(std::execution::par, v.begin(), v.end(), out.begin(), op);"
    )
    require(bool(faults))
    return multiple(
        [
            "`v` is a vector of `unsigned`, whose arithmetic wraps around.",
            Code(f"const auto op = [](unsigned a, unsigned b) {{ return EXPRESSION; }};\n{call}"),
            "For which expressions is the result guaranteed to be that of a serial loop from left "
            "to right, whatever `v` contains?",
        ],
        {f"`{operation}`": operation not in faults for operation in offered},
        (
            "`reduce` may group and reorder the operands, so the operation must be associative and "
            "commutative. "
            if reorders
            else "A scan may group the operands in any way, but keeps their order, so the "
            "operation must only be associative. "
        )
        + " ".join(faults.values()),
        given={"reorders": reorders},
    )


@template("Teams and threads", points=2)
def team_and_thread(draw: Draw) -> Question:
    teams, threads = draw.integer(3, 8), draw.choice([4, 8, 16, 32])
    chunk = threads * draw.choice([2, 4, 8])
    n = teams * chunk * draw.integer(3, 6)
    i = draw.integer(teams * chunk, n - 1)
    team, thread = i // chunk % teams, i % threads
    # The results of a block distribution, and of exchanging the two schedules.
    other_team = draw.choice([i // (n // teams), i % teams])
    other_thread = draw.choice([i % chunk // (chunk // threads), i // chunk % threads])
    right, *wrong = (
        f"Thread {a} of team {b}" for a in (thread, other_thread) for b in (team, other_team)
    )
    return single(
        [
            f"This loop runs with exactly {teams} teams of {threads} threads. Teams, and the "
            "threads of each team, are numbered from 0. A static schedule with a chunk size "
            "assigns its chunks in round-robin order, starting with 0. Which thread writes "
            f"`y[{i}]`?",
            Code(
                f"""
                #pragma omp target teams distribute parallel for map(from : y[0:{n}]) \\
                    num_teams({teams}) num_threads({threads}) \\
                    dist_schedule(static, {chunk}) schedule(static, 1)
                for (int i = 0; i < {n}; ++i) {{
                  y[i] = i;
                }}
                """
            ),
            "`dist_schedule` is the schedule of `distribute`, and `schedule` is that of `for`.",
        ],
        right,
        wrong,
        f"`distribute` divides the iterations among the teams. Iteration {i} is in chunk "
        f"{i // chunk}, which goes to team {i // chunk} mod {teams} = {team}. `for` then divides "
        f"that chunk among the team's threads. The iteration is at position {i % chunk} of the "
        f"chunk, so it goes to thread {i % chunk} mod {threads} = {thread}.",
        given={"teams": teams, "threads": threads, "chunk": chunk, "n": n, "i": i},
    )


SEPARATE_MEMORY = "The device has its own memory, and nothing is mapped at the start."


@template("Data regions", points=3)
def mapped_value(draw: Draw) -> Question:
    start, on_host = draw.integer(1, 9), draw.integer(10, 90, 10)
    first, factor = draw.integer(100, 900, 100), draw.integer(2, 5)
    outer = draw.choice(["to", "tofrom"])
    updates = draw.choice([["from"], ["to"], ["from", "to"], []])
    lines = [f"int x = {start};", f"#pragma omp target data map({outer} : x)", "{"]
    lines += ["#pragma omp target map(tofrom : x)", f"  x += {first};"]
    host, device = start, start + first
    steps = [f"The first kernel sets the device's `x` to {device}."]
    if "from" in updates:
        lines.append("#pragma omp target update from(x)")
        host = device
        steps.append("`update from` copies that to the host.")
    lines.append(f"  x += {on_host};  // On the host.")
    host += on_host
    steps.append(f"The host sets its own `x` to {host}.")
    if "to" in updates:
        lines.append("#pragma omp target update to(x)")
        device = host
        steps.append("`update to` copies that to the device.")
    lines += ["#pragma omp target map(tofrom : x)", f"  x *= {factor};", "}"]
    device *= factor
    result = device if outer == "tofrom" else host
    return count(
        [f"{SEPARATE_MEMORY} What is `x` on the host after this code?", Code("\n".join(lines))],
        result,
        "The data region keeps the reference count above 0, so the kernels' `map` clauses copy "
        f"nothing. {' '.join(steps)} The second kernel sets the device's `x` to {num(device)}. At "
        f"the end of the region, `{outer}` copies {'that' if outer == 'tofrom' else 'nothing'} "
        f"back, so the host has {num(result)}.",
        given={"lines": lines},
    )


@template("Mapping data", points=3)
def mapped_bytes(draw: Draw) -> Question:
    steps, megabytes = draw.integer(10, 60, 5), draw.choice([4, 8, 12, 20, 40])
    types = {"a": "to", "b": draw.choice(["from", "tofrom"]), "c": "tofrom"}
    resident = sorted(draw.sample(list(types), draw.integer(1, 2)))
    copies = {"to": 1, "from": 1, "tofrom": 2}

    def clauses(arrays: list[str]) -> str:
        return " ".join(f"map({types[array]} : {array}[0:n])" for array in arrays)

    totals = [copies[types[array]] * (1 if array in resident else steps) for array in types]
    lines = [
        f"#pragma omp target data {clauses(resident)}",
        f"for (int step = 0; step < {steps}; ++step) {{",
        "#pragma omp target teams distribute parallel for \\",
        f"    {clauses(list(types))}",
        "  for (int i = 0; i < n; ++i) {",
        f"    b[i] {'=' if types['b'] == 'from' else '+='} a[i] * c[i];",
        "    c[i] += b[i];",
        "  }",
        "}",
    ]
    return count(
        [
            "`a`, `b` and `c` point to separate arrays of `n` elements. Each array has "
            f"{megabytes} MB. {SEPARATE_MEMORY}",
            Code("\n".join(lines)),
            "How much of the arrays' data is copied between the host and the device, in both "
            "directions together?",
        ],
        megabytes * sum(totals),
        "An array is copied only when its reference count rises from 0 or falls to 0. That happens "
        f"once for {listed(f'`{array}`' for array in resident)}, because of the data region, and "
        "otherwise in every step. `tofrom` makes two copies, and `to` and `from` make one. So `a`, "
        f"`b` and `c` are copied ${sum_of(totals)} = {sum(totals)}$ times, which is "
        f"{num(megabytes * sum(totals))} MB.",
        given={"lines": lines, "steps": steps, "megabytes": megabytes},
        unit="MB",
    )


@template("Experiment: the cost of data movement", points=2)
def data_region_speedup(draw: Draw) -> Question:
    grid, pcie = draw.integer(100, 800, 50), draw.choice(PCIE_BANDWIDTHS)
    kernel, every = Fraction(draw.integer(1, 8), 2), draw.choice([10, 20, 25, 50])
    steps = every * draw.integer(2, 10)
    copy, updates = Fraction(grid, pcie), steps // every
    before, after = steps * (kernel + 2 * copy), steps * kernel + (1 + updates) * copy
    return numeric(
        f"An offloaded simulation runs {steps} steps on a grid of {grid} MB. Each step is one "
        f"kernel of {num(kernel)} ms, which maps the grid with `tofrom`. A second version encloses "
        "the time loop in a data region that maps the grid with `to`. It also executes `target "
        f"update from` for the whole grid after every {every} steps, including the last step. PCIe "
        f"transfers {pcie} GB/s, nothing overlaps, and only kernels and copies take time. What is "
        f"the speed-up of the second version? {DECIMAL_UNITS}",
        before / after,
        f"One copy takes {num(copy, 2)} ms. The first version makes two in each step, and takes "
        f"{num(before, 1)} ms. The second makes one at the start and {updates} for the updates, so "
        f"it takes ${steps} * {num(kernel)} + {1 + updates} * {num(copy, 2)} = {num(after, 1)}$ "
        f"ms. The speed-up is {num(before / after, 1)}.",
        given={"steps": steps, "every": every, "kernel": kernel, "copy": (grid, pcie)},
        decimals=1,
        mistakes=[before / (steps * kernel), before / (after - copy)],
    )


def longest_path(order: list[int]) -> list[int]:
    """The last unknown is the root, and separates the rest of the chain into two subtrees."""
    if not order:
        return []
    *rest, root = order
    left, right = [u for u in rest if u < root], [u for u in rest if u > root]
    return [root, *max(longest_path(left), longest_path(right), key=len)]


@template("The elimination tree", points=3)
def elimination_tree_height(draw: Draw) -> Question:
    n = draw.integer(7, 14)
    order = draw.shuffled(range(1, n + 1))
    root = order[-1]
    require(3 <= root <= n - 2)
    path = longest_path(order)
    return count(
        f"In a sparse symmetric positive definite system, the unknowns 1 to {n} form a chain: "
        "each is coupled only to the previous and the next. A Cholesky factorisation eliminates "
        f"them in the order {commas(order)}. What is the height of the elimination tree, counted "
        "as the number of unknowns on its longest path from a leaf to the root?",
        len(path),
        f"The last unknown, {root}, is the root. It separates the chain into the parts 1 to "
        f"{root - 1} and {root + 1} to {n}, which are independent. In each part, the unknown that "
        "is eliminated last is again the root, and separates that part. Continuing in this way "
        f"gives a tree in which a longest path is {commas(path)}, so the height is {len(path)}.",
        given={"order": order},
    )
