"""Chapter 16's answers, by simulating a core, the caches and the pages."""

from templates import ch16_profiling as chapter
from tests.variants import AnswerTest, variants


def fmas_per_cycle(chains: int, units: int, latency: int) -> float:
    """In each cycle, each unit starts the FMA of the chain that has been ready for longest."""
    ready, started = [0] * chains, []
    for cycle in range(120):
        ready.sort()
        now = sum(time <= cycle for time in ready[:units])
        ready[:now] = [cycle + latency] * now
        started.append(now)
    return sum(started[60:]) / 60  # 60 cycles are a multiple of every latency.


class ProfilingTest(AnswerTest):
    def test_the_best_optimisation_by_amdahls_law(self) -> None:
        for question in variants(chapter.best_optimisation):
            given = question.given
            shares = [one / (sum(given["samples"]) + given["other"]) for one in given["samples"]]
            changes = zip(shares, given["factors"], strict=True)
            self.assert_value(question, max(1 / (1 - f + f / float(k)) for f, k in changes))

    def test_accumulators_cycle_by_cycle(self) -> None:
        for question in variants(chapter.accumulator_rate):
            clock, units, latency = question.given["core"]
            fmas = fmas_per_cycle(question.given["chains"], units, latency)
            self.assert_value(question, fmas * 2 * question.given["lanes"] * float(clock))

    def test_the_break_even_rate_lies_on_the_line_through_the_two_measurements(self) -> None:
        for question in variants(chapter.branchless_break_even):
            given = question.given
            for change in (-0.051, 0.051):
                weight = (float(question.value) + change) / 50
                time = (1 - weight) * given["predicted"] + weight * given["random"]
                self.assertEqual(time > given["branchless"], change > 0)

    def test_mesi_gives_the_trace_of_the_lesson(self) -> None:
        trace = chapter.coherence_trace([(0, "reads"), (0, "writes"), (1, "reads"), (1, "writes")])
        expected = [("BusRd", "E I I"), ("none", "M I I"), ("BusRd", "S S I"), ("BusUpgr", "I M I")]
        self.assertEqual(trace, expected)

    def test_mesi_requests_from_the_set_of_caches_with_a_copy(self) -> None:
        for question in variants(chapter.mesi_requests):
            holders: set[int] = set()
            reads = exclusive = upgrades = 0
            for core, action in question.given["accesses"]:
                if action == "reads":
                    reads += core not in holders
                    holders.add(core)
                else:
                    exclusive += core not in holders
                    upgrades += core in holders and len(holders) > 1
                    holders = {core}
            self.assert_right(question, f"{reads} BusRd, {exclusive} BusRdX and {upgrades} BusUpgr")

    def test_first_touch_page_by_page(self) -> None:
        for question in variants(chapter.remote_pages)[:50]:
            given = question.given
            (written, pages), threads = given["pages"], given["threads"]
            self.assertEqual(pages % threads, 0)
            home = dict.fromkeys(range(written), given["first"])
            users = [page * threads // pages * given["nodes"] // threads for page in range(pages)]
            remote = sum(home.setdefault(page, node) != node for page, node in enumerate(users))
            self.assert_value(question, remote)

    def test_tlb_entries_from_the_page_of_every_read(self) -> None:
        for question in variants(chapter.pages_of_a_column)[:50]:
            given = question.given
            pages = {row * given["columns"] * 8 // given["page"] for row in range(given["rows"])}
            self.assert_value(question, len(pages))
