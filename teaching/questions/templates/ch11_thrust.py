"""Chapter 11: Thrust's algorithms, transfers, kernel fusion and launch overhead."""

import math
from fractions import Fraction
from itertools import accumulate, groupby

from bank import Code, Draw, Question, count, listed, num, numeric, require, single, template
from templates.gpu_model import DEVICE_BANDWIDTHS, PCIE_BANDWIDTHS
from templates.quantities import DECIMAL_GB, DECIMAL_UNITS, TYPE_BYTES, commas, sum_of


@template("Transform, reduce, scan, sort and stream compaction", points=1)
def compaction_scan(draw: Draw) -> Question:
    values = [draw.integer(1, 20) for _ in range(10)]
    limit, kind = draw.integer(6, 14), draw.choice(["inclusive", "exclusive"])
    kept = [value for value in values if value > limit]
    require(4 <= len(kept) <= 7)
    index = draw.integer(2, len(kept) - 1)
    terms = kept[: index + 1] if kind == "inclusive" else kept[:index]
    code = Code(f"""
        const auto end = thrust::copy_if(in.begin(), in.end(), out.begin(), is_large);
        thrust::{kind}_scan(out.begin(), end, out.begin());
    """)
    return count(
        [
            f"The device vector `in` holds {commas(values)}, and `out` has the same size. "
            f"`is_large` is true for the values that are greater than {limit}. What is "
            f"`out[{index}]` after these calls?",
            code,
        ],
        sum(terms),
        f"`copy_if` keeps {listed(kept)}, in this order and without gaps. An {kind} scan "
        f"{'includes' if kind == 'inclusive' else 'leaves out'} the element at the index itself, "
        f"so `out[{index}]` is ${sum_of(terms)} = {sum(terms)}$.",
        given={"values": values, "limit": limit, "kind": kind, "index": index},
        mistakes=[sum(values[:index]), sum(values[: index + 1])],
    )


@template("Keys and values", points=2)
def sorting_permutation(draw: Draw) -> Question:
    different = draw.sample(range(1, 20), 5)
    keys = draw.shuffled([*different, different[0]])
    indices = range(len(keys))
    order = sorted(indices, key=lambda i: keys[i])
    unstable = sorted(indices, key=lambda i: (keys[i], -i))
    inverses = [[permutation.index(i) for i in indices] for permutation in (order, unstable)]
    return single(
        [
            f"The device vector `keys` holds {commas(keys)}, and `values` holds "
            f"{commas(indices)}. What does `values` hold after this call?",
            Code("thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());"),
        ],
        commas(order),
        map(commas, [unstable, *inverses]),
        f"The sorted keys are {commas(sorted(keys))}. Each value moves with its key, so `values` "
        f"gives the original index of each sorted key: {commas(order)}. The sort is stable, so the "
        f"two keys that equal {different[0]} keep their order.",
        given={"keys": keys},
    )


@template("Keys and values", points=1)
def segmented_reduction(draw: Draw) -> Question:
    keys = [draw.integer(1, 3) for _ in range(8)]
    values = [draw.integer(1, 9) for _ in keys]
    pairs = list(zip(keys, values, strict=True))
    runs = [[value for _, value in run] for _, run in groupby(pairs, key=lambda pair: pair[0])]
    require(len(runs) in (4, 5))
    sums = [sum(run) for run in runs]
    by_key = [sum(value for key, value in pairs if key == one) for one in sorted(set(keys))]
    scanned = [total for run in runs for total in accumulate(run)]
    return single(
        f"`thrust::reduce_by_key` is called with the keys {commas(keys)} and the values "
        f"{commas(values)}, and with its default operation. Which values does it write to its "
        "output?",
        commas(sums),
        map(commas, [by_key, accumulate(sums), scanned]),
        "It computes one sum for each run of consecutive equal keys, and does not combine separate "
        "runs that have the same key. The values form the runs "
        f"{listed(f'({commas(run)})' for run in runs)}, whose sums are {listed(sums)}.",
        given={"keys": keys, "values": values},
    )


@template("The break-even point", points=2)
def break_even_length(draw: Draw) -> Question:
    overhead = draw.integer(15, 60, 5)
    host = draw.choice([40, 50, 60, 80, 100, 120, 200])
    device = draw.choice(DEVICE_BANDWIDTHS)
    element = draw.choice(list(TYPE_BYTES))
    size = TYPE_BYTES[element]
    kilobytes = overhead / (Fraction(1, host) - Fraction(1, device))
    return numeric(
        f"The host's cores sum an array of `{element}` ({size} bytes each) at {host} GB/s, with no "
        f"fixed cost. On the GPU, a call of `thrust::reduce` has a fixed cost of {overhead} µs, "
        f"and in addition reads the array at {num(device)} GB/s. Each processor already has the "
        "array in its own memory. At which length of the array do both take the same time? "
        f"{DECIMAL_GB}",
        kilobytes / size,
        f"A rate of 1 GB/s is 1 kB per µs. For $m$ kB, the times are equal if $m / {host} = "
        f"{overhead} + m / {num(device)}$. This gives $m = {num(kilobytes, 1)}$, and "
        f"${num(kilobytes, 1)} / {size} = {num(kilobytes / size, 0)}$ thousand elements.",
        given={"overhead": overhead, "host": host, "device": device, "size": size},
        decimals=0,
        unit="thousands of elements",
        mistakes=[kilobytes, Fraction(overhead * host, size)],
    )


@template("Keeping data on the device", points=2)
def calls_to_repay_transfers(draw: Draw) -> Question:
    data, result = draw.integer(400, 4000, 100), draw.integer(100, 1000, 50)
    pcie = draw.choice(PCIE_BANDWIDTHS)
    host, device = draw.integer(6, 30), draw.integer(1, 3)
    transfers = Fraction(data + result, pcie)
    bound = transfers / (host - device)
    require(bound > 2 and Fraction(1, 10) <= bound % 1 <= Fraction(9, 10))
    return count(
        f"One step of a simulation takes {host} ms on the host and {device} ms on the GPU. The GPU "
        f"version copies {num(data)} MB to the device before the first step, keeps its data there, "
        f"and copies {num(result)} MB back after the last step. PCIe transfers {pcie} GB/s, and "
        "nothing overlaps. What is the smallest number of steps for which the GPU version, with "
        f"its transfers, is faster than the host? {DECIMAL_UNITS}",
        math.ceil(bound),
        f"The transfers take $({num(data)} + {num(result)}) / {pcie} = {num(transfers, 2)}$ ms, "
        f"once. Each step saves ${host} - {device} = {host - device}$ ms. The GPU version is "
        f"faster with more than ${num(transfers, 2)} / {host - device} = {num(bound, 2)}$ steps, "
        f"so it needs {math.ceil(bound)}.",
        given={"data": data, "result": result, "pcie": pcie, "host": host, "device": device},
        mistakes=[math.ceil(transfers / host), math.ceil(Fraction(data, pcie * (host - device)))],
    )


@template("Kernel fusion", points=2)
def fusion_speedup(draw: Draw) -> Question:
    # The second operand of each call after the first, or "" for a call with one operand.
    operands = [draw.choice(["", "a", "b", "c", "c"]) for _ in range(draw.integer(1, 3))]
    reduces = draw.flip()
    lines = ["thrust::transform(a.begin(), a.end(), b.begin(), t.begin(), f1);"]
    for number, operand in enumerate(operands, start=2):
        second = f"{operand}.begin(), " if operand else ""
        lines.append(f"thrust::transform(t.begin(), t.end(), {second}t.begin(), f{number});")
    accesses = [3, *(3 if operand else 2 for operand in operands)]
    if reduces:
        lines.append("const float sum = thrust::reduce(t.begin(), t.end(), 0.0f);")
        accesses.append(1)
    inputs = ["`a`", "`b`", *(["`c`"] if "c" in operands else [])]
    fused = len(inputs) + (0 if reduces else 1)
    speedup = Fraction(sum(accesses), fused)
    return numeric(
        [
            "The vectors below are device vectors of floats, of equal length and far larger than "
            "the caches. The function objects use only their arguments. Only "
            f"`{'sum' if reduces else 't'}` is needed afterwards.",
            Code("\n".join(lines)),
            "The calls are fused into one call that moves as few bytes as possible. Assume that "
            "the time is proportional to the bytes that are read from and written to device "
            "memory. What is the speed-up?",
        ],
        speedup,
        f"For each index, the calls read or write ${sum_of(accesses)} = {sum(accesses)}$ floats. "
        f"The fused call reads {listed(inputs)} once each, and "
        f"{'writes no array' if reduces else 'writes `t` once'}, which is {fused} floats. The "
        f"speed-up is ${sum(accesses)} / {fused} = {num(speedup, 2)}$.",
        given={"lines": lines},
        decimals=2,
        mistakes=[len(lines)],
    )


@template("Launch overhead and batching", points=2)
def batching_speedup(draw: Draw) -> Question:
    rows, columns = draw.integer(10_000, 200_000, 10_000), draw.choice([100, 200, 500, 1000, 2000])
    overhead, bandwidth = draw.integer(8, 20), draw.choice(DEVICE_BANDWIDTHS)
    traffic = Fraction(8 * rows * columns, 1000 * bandwidth)
    loop, batched = columns * overhead + traffic, overhead + traffic
    return numeric(
        f"A matrix of floats (4 bytes each) in device memory has {num(rows)} rows and "
        f"{num(columns)} columns. A loop on the host calls `thrust::transform` once for each "
        "column, which reads and writes each element of that column once. A call takes "
        f"{overhead} µs, plus the time to move its bytes at {num(bandwidth)} GB/s, and calls do "
        "not overlap. What is the speed-up if one call processes the whole matrix instead? "
        f"{DECIMAL_GB}",
        loop / batched,
        f"Both versions move 8 bytes for each element, which takes {num(traffic, 1)} µs in total. "
        f"The loop takes ${num(columns)} * {overhead} + {num(traffic, 1)} = {num(loop, 1)}$ µs, "
        f"and one call takes {num(batched, 1)} µs. The speed-up is {num(loop / batched, 1)}.",
        given={"rows": rows, "columns": columns, "overhead": overhead, "bandwidth": bandwidth},
        decimals=1,
        mistakes=[columns, (loop - traffic / 2) / (batched - traffic / 2)],
    )
