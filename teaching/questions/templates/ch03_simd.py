"""Chapter 3: lanes, dependences, data layout, masks, reductions and divergence."""

from fractions import Fraction

from bank import Code, Draw, Question, count, listed, multiple, num, numeric, require, template
from templates.quantities import DECIMAL_GB
from templates.scheduling import indexed_table


def element(offset: int) -> str:
    return f"a[i {'+' if offset > 0 else '-'} {abs(offset)}]" if offset else "a[i]"


@template("Vector registers and lanes", points=1)
def iterations_with_tail(draw: Draw) -> Question:
    bits = draw.choice([128, 256, 512])
    name, size = draw.choice([("double", 8), ("float", 4), ("std::int16_t", 2)])
    lanes, n = bits // (8 * size), draw.integer(100, 1500)
    vectors, tail = divmod(n, lanes)
    require(tail >= 2)
    return count(
        f"A loop over {num(n)} elements of type `{name}` ({size} bytes) is vectorised with "
        f"{bits}-bit registers. The vector loop processes one full register in each iteration, and "
        "a scalar loop processes the tail. How many iterations do the two loops execute in total?",
        vectors + tail,
        f"A register has ${bits} / {8 * size} = {lanes}$ lanes, and ${num(n)} = {vectors} * "
        f"{lanes} + {tail}$. The total is ${vectors} + {tail} = {vectors + tail}$.",
        given={"bits": bits, "size": size, "n": n},
    )


@template("Loop-carried dependences", points=2)
def safe_to_vectorise(draw: Draw) -> Question:
    lanes = draw.choice([4, 8, 16])
    distances = draw.sample([-lanes, -2, -1, 0, 1, 2, lanes - 1, lanes, lanes + 3], 5)
    bodies, reasons = {}, []
    for distance in distances:
        written = draw.choice([0, 0, 1, distance])
        body = f"`{element(written)} = {element(written - distance)} + b[i];`"
        bodies[body] = not 0 < distance < lanes
        if not bodies[body]:
            reasons.append(f"In {body} the distance is {distance}.")
    return multiple(
        f"A loop with increasing `i` is vectorised with {lanes} lanes, without any check. Each "
        f"vector iteration does the loads of {lanes} consecutive iterations, and then their "
        "stores. `a` and `b` do not overlap, and all indices are valid. With which loop bodies is "
        "the result always the same as that of the scalar loop?",
        bodies,
        "The result changes only if an iteration reads what an earlier iteration of the same "
        f"vector writes, which means a true dependence at a distance of 1 to {lanes - 1} "
        f"iterations. {' '.join(reasons)} An anti-dependence is safe, because the loads come "
        "first.",
        given={"lanes": lanes},
    )


@template("Data layout", points=2)
def layout_traffic(draw: Draw) -> Question:
    fields = draw.integer(5, 14)
    used, millions = draw.integer(1, 3), draw.choice([20, 40, 50, 80, 100])
    bandwidth = draw.choice([10, 16, 20, 25, 32])
    structs, arrays = (Fraction(4 * one * millions, bandwidth) for one in (fields, used))
    return numeric(
        f"Each of {millions} million particles has {fields} fields of type `float` (4 bytes), "
        f"with no padding. A loop reads {used} of the fields of every particle, and writes "
        f"nothing. The data come from DRAM in cache lines of 64 bytes, at {bandwidth} GB/s, and "
        "this alone determines the time. How much time does the loop save with a structure of "
        f"arrays instead of an array of structures? {DECIMAL_GB}",
        structs - arrays,
        f"A struct has {4 * fields} bytes, which is less than a line, so the loop needs every line "
        f"of the array of structures. That takes {num(structs, 2)} ms for "
        f"{num(4 * fields * millions)} MB. The structure of arrays needs only {4 * used} bytes per "
        f"particle, which takes {num(arrays, 2)} ms. The difference is {num(structs - arrays, 1)} "
        "ms.",
        given={"fields": fields, "used": used, "millions": millions, "bandwidth": bandwidth},
        decimals=1,
        unit="ms",
    )


@template("Masks", points=2)
def mask_or_branch(draw: Draw) -> Question:
    lanes, percent = draw.choice([4, 8, 16]), draw.choice([2, 5, 10, 20, 25, 40])
    slow, fast = draw.integer(12, 60, 4), draw.integer(1, 4)
    penalty = draw.choice([15, 16, 18, 20])
    share = Fraction(percent, 100)
    scalar = share * (slow + penalty) + (1 - share) * fast
    vector = Fraction(slow + fast, lanes)
    return numeric(
        f"The condition of an `if` in a loop is true for a random {percent}% of the elements. The "
        f"side for true takes {slow} cycles, and the `else` side takes {fast}, whether for one "
        f"element or for a whole vector of {lanes} lanes. In the scalar loop, the core always "
        f"predicts false, and each misprediction adds {penalty} cycles. The vector loop uses a "
        "mask and has no branch. Ignore all other costs. What is the expected speed-up of the "
        "vector loop over the scalar loop?",
        scalar / vector,
        f"A scalar element takes ${num(share)} * ({slow} + {penalty}) + {num(1 - share)} * {fast} "
        f"= {num(scalar)}$ cycles on average. The vector loop always computes both sides, in "
        f"$({slow} + {fast}) / {lanes} = {num(vector)}$ cycles per element. The ratio is "
        f"{num(scalar / vector, 2)}.",
        given={"lanes": lanes, "percent": percent, "cycles": (slow, fast, penalty)},
        decimals=2,
        mistakes=[lanes],
    )


@template("Vectorising a reduction by hand", points=2)
def argmax_of_lanes(draw: Draw) -> Question:
    largest = draw.integer(7, 9)
    values = [draw.integer(0, largest - 1) for _ in range(16)]
    for index in draw.sample(range(16), 4):
        values[index] = largest
    from_left, strict = draw.flip(), draw.flip()
    kept = [
        max(range(lane, 16, 4)[:: 1 if strict else -1], key=lambda index: values[index])
        for lane in range(4)
    ]
    found = max(kept[:: 1 if from_left else -1], key=lambda index: values[index])
    return count(
        [
            "A loop with 4 lanes searches for the largest of these values and its index.",
            indexed_table("Index", "Value", values),
            "Each iteration loads 4 consecutive values into lanes 0 to 3. A lane replaces its "
            f"largest value and that value's index if the new value is "
            f"{'greater' if strict else 'greater or equal'}. Afterwards, a scalar loop visits the "
            f"lanes from {'0 to 3' if from_left else '3 to 0'}, and replaces its result only if a "
            "lane's value is greater. Which index does it return?",
        ],
        found,
        f"Lanes 0 to 3 keep the indices {listed(kept)}, with the values "
        f"{listed(values[index] for index in kept)}. The first visited lane with the value "
        f"{largest} has the index {found}. To return the first maximum, at index "
        f"{values.index(largest)}, the code would have to compare the indices too.",
        given={"values": values, "from_left": from_left, "strict": strict},
        mistakes=[values.index(largest)],
    )


@template("Divergence between lanes", points=2)
def divergence_speedup(draw: Draw) -> Question:
    lanes = draw.choice([4, 8])
    needs = [draw.integer(2, 9) for _ in range(16)]
    for index in draw.sample(range(16), draw.integer(2, 4)):
        needs[index] = draw.integer(20, 60, 5)
    is_sorted = draw.flip()
    order = sorted(needs) if is_sorted else needs
    longest = [max(order[start : start + lanes]) for start in range(0, 16, lanes)]
    speedup = Fraction(sum(needs), sum(longest))
    first = "The elements are first sorted by these numbers, at no cost. " if is_sorted else ""
    return numeric(
        [
            "A `while` loop needs these numbers of iterations for 16 independent elements.",
            Code(", ".join(map(str, needs))),
            f"{first}A vectorised version processes {lanes} consecutive elements at a time, and "
            "continues while any lane is active. A vector iteration takes as long as a scalar "
            "one. What is the speed-up over the scalar version?",
        ],
        speedup,
        f"The scalar version needs {sum(needs)} iterations. Each vector takes as long as its "
        f"slowest lane: ${' + '.join(map(str, longest))} = {sum(longest)}$ iterations. The "
        f"speed-up is ${sum(needs)} / {sum(longest)} = {num(speedup, 2)}$.",
        given={"lanes": lanes, "needs": needs, "is_sorted": is_sorted},
        decimals=2,
    )
