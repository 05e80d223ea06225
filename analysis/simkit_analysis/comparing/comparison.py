"""The result of `compare`, and all that it says."""

import ast
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import polars as pl
import polars.selectors as cs

from simkit.inputs.messages import counted, listed
from simkit.policies.policy import Part, Policy
from simkit.runs.request.caveats import caveats
from simkit_analysis.comparing import charts
from simkit_analysis.comparing.standings import Matchup, Standings
from simkit_analysis.comparing.tallies import NOT_KEPT, knows_luck
from simkit_analysis.document.blocks import (
    Block,
    Chart,
    DataTable,
    Document,
    Section,
    TableRow,
    changed,
    for_page,
)
from simkit_analysis.document.leads import Lead, clear_gains
from simkit_analysis.document.result import Result
from simkit_analysis.tables.names import key_to_names, own_names
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.tables.subjects import policy_names
from simkit_analysis.tables.summary import caption, games, in_game, what_is_shared

_MOST_CYCLES = 5
_MOST_EXPLAINED = 12  # pairings with charts. The table has all
_NAME = 16  # letters, in the payoff matrix
_AT_ONCE = "The intervals hold all at once, at 95%."
_PILES = "Captured piles: the points in the piles that it took, less those in its opponent's."
_LUCK = (
    "These are about ordinary deals, each with new cards. The spread is the standard deviation of "
    "one deal's margin. After the number “to show”, the better policy leads 19 times in 20, and a "
    "dash means that neither is shown to be better."
)


class Comparison(Standings, Result):
    """The result of `compare`, or of a comparison's folder, finished or not.

    The intervals of `pairs` hold all at once with 95% confidence, and so do those of `ranking`
    together with its tiers. Those of the parts and of luck hold each on its own. With `short`,
    the policies go by the names that pages and charts show.
    """

    def __repr__(self) -> str:
        return f"<Comparison {self.run.path}: {self.verdict}>"

    def _fields(self) -> dict[str, Any]:
        keys = ["verdict", "policies", "against", "pairs", "differences", "ranking", "cycles"]
        keys += ["parts", "ranking_parts", "precision", "precision_met", "cap"]
        keys += ["why", "why_verdicts", "why_examples"] if self._explanations else []
        run, rules = self.run, self.run.cells[0].rules
        notes = [*([] if knows_luck(run) else [NOT_KEPT]), *caveats(run.cells)]
        notes += [_precision(self)] if self.precision_met is False else []
        played = {"game": rules.game, "players": rules.players, "deals": run.deal_count}
        where = {"seed": run.spec.seed, "folder": run.path, "notes": notes, "report": None}
        return {key: getattr(self, key) for key in keys} | played | where

    def document(self) -> Document:
        return _ShortComparison(self.run, short=True).document()


class _ShortComparison(Standings):
    """Tells a comparison under the short names. Only its files have the full ones."""

    def document(self) -> Document:
        run, is_pair = self.run, len(self.policies) == 2
        findings = [*(self.why_verdicts if is_pair else []), self.verdict]
        for lead in self._differences[:1]:
            verb = "does better than" if lead.sign else "can't be told apart from"
            findings.append(
                f"Against {self.against}, {lead.a} {verb} {lead.b}: the difference is {lead.gain}."
            )
        findings += self._cycles()
        findings += [self._luck_sentences()] if is_pair and self._entries else []
        findings += [_precision(self)] if self.precision_met is False else []
        key = key_to_names(policy_names(run.cells)) if is_pair else what_is_shared(run)
        return Document(
            f"{games(run.spec)}: policies compared",
            findings=findings,
            blocks=self._with_full_names([*self._sections()]),
            closing=f"{key}\n{self._played()} Seed {run.spec.seed}, saved in {run.path}".strip(),
            notes=caveats(run.cells),
            caption=caption([run]),
        )

    def _sections(self) -> Iterator[Block]:
        if not self._entries:
            yield self._pairs()
            return
        ranking, is_pair = self._ranking(), len(self.policies) == 2
        first: list[Block] = [self._ranking_chart(None if is_pair else ranking)]
        if not is_pair:
            first.append(self._payoffs() if self.against is None else self._differences_chart())
        yield Section("Who is better", [*first, self._discards, lambda: [self._pairs()]])
        yield Section("Where the margin comes from", [self._parts_chart(), self._all_parts])
        if is_pair and self._explanations:
            yield self._explanations[0].section("")
        elif self._explanations:
            rest = "The report and the JSON have every pairing's splits."
            yield Section("In which situations", [*self.why_verdicts, rest, self._each_why])
        if is_pair:
            payoffs = [self._payoffs()] if self.against is None else []
            yield lambda: [Section("Each against the other", [ranking, *payoffs], folded=True)]
            yield lambda: [self._luck()]
        else:
            yield self._luck()
        yield self._progress

    def _with_full_names(self, blocks: Sequence[Block]) -> list[Block]:
        names = dict(zip(self.policies, self._plan.policies, strict=True))
        renamed = cs.by_name("a", "b", "policy", require_all=False).replace(names)

        def change(block: Block) -> Block:
            if callable(block):
                return lambda: self._with_full_names(for_page([block]))
            if isinstance(block, DataTable) and block.frame is not None:
                return replace(block, frame=block.frame.with_columns(renamed))
            return block

        return changed(blocks, change)

    @cached_property
    def _policies(self) -> dict[str, Policy]:
        played = zip(self._plan.pairings, self.run.cells, strict=True)
        return {
            self.policies[place]: policy
            for pairing, cell in played
            for place, policy in zip(pairing, cell.policies, strict=True)
        }

    @cached_property
    def _own(self) -> set[str]:
        return own_names([*self._policies.items()])

    @cached_property
    def _of_discards(self) -> bool:
        """Whether the entries are several, and differ in nothing but the discard."""
        first, *others = (self._policies[entry.a] for entry in self._entries)
        alike = all((other.take, other.play) == (first.take, first.play) for other in others)
        return alike and any(other.discard != first.discard for other in others)

    @cached_property
    def _between(self) -> dict[tuple[str, str], Matchup]:
        """Every pairing, from both sides."""
        return {(m.a, m.b): m for each in self._matchups for m in (each, each.reversed())}

    @property
    def _leading(self) -> Matchup:
        """The pairing of the best entry with the second best, or with the one that all played."""
        return self._between[self._entries[0].a, self.against or self._entries[1].a]

    def _played(self) -> str:
        run = self.run
        fewest, most = min(run.units_played), max(run.units_played)
        words = (
            f"{f'{fewest:,} to ' * (fewest < most)}{counted(most, 'pair')} of {run.spec.counted}"
        )
        words += f" in each of {len(run.cells)} pairings" * (len(run.cells) > 1)
        words += f", {counted(run.deal_count, 'deal')} in all."
        return f"{words} {_precision(self)}" if self.precision_met else words

    def _cycles(self) -> list[str]:
        named = [
            f"A cycle: {ring[0]} beats {', which beats '.join((*ring[1:], ring[0]))}."
            for ring in self.cycles[:_MOST_CYCLES]
        ]
        more = len(self.cycles) - _MOST_CYCLES
        return named + ([f"There {'is' if more == 1 else 'are'} {more} more."] if more > 0 else [])

    def _ranking(self) -> DataTable:
        title = "Ranking of discard strategies" if self._of_discards else "Ranking"
        mark = [""] if self._own else []
        return DataTable(
            f"{title}, against {self.against}" if self.against else title,
            ["tier", "policy", *self._ratings[0].headings, *mark],
            [
                (str(r.tier), r.a, *r.cells(), *(["yours"] if r.a in self._own else mark))
                for r in self._ratings
            ],
            "Each tier is above the next, though their intervals may overlap. Tiers and intervals "
            "hold all at once, at 95%.",
            "ranking",
            self.ranking,
        )

    def _ranking_chart(self, table: DataTable | None) -> Chart:
        note = "Lines are 95% intervals." + " Shading marks the tiers." * bool(table)
        note += " Own entries are in orange." * bool(self._own)
        draw = partial(charts.ranking, self._ratings, [r.tier for r in self._ratings], self._own)
        return Chart("ranking", self._ranking_heading(), draw, note, table=table)

    def _ranking_heading(self) -> str:
        where, entries = in_game([self.run]), [entry.a for entry in self._entries]
        if len(self.policies) == 2:
            if (lead := self._matchups[0].of_leader()).sign:
                return f"{lead.a} beats {lead.b}{where}"
            return "Which is better{}, {} or {}?".format(where, *self.policies)
        field = f"{len(entries)} {'discards' if self._of_discards else 'policies'}"
        field += f" against {self.against}{where}" if self.against else where
        last = 1 + max(map(entries.index, self.leaders))
        if last == 1:
            return f"{entries[0]} is the best of {field}"
        if last == len(entries):
            return f"Which is the best of {field}?"
        best = f"one of the first {last}" if len(self.leaders) > 3 else listed(self.leaders, "or")
        return f"The best of {field} is {best}"

    def _discards(self) -> Iterator[DataTable]:
        if self._of_discards:
            rows = [(e.a, _described(self._policies[e.a].discard)) for e in self._entries]
            frame = pl.DataFrame(rows, ["policy", "discard"], orient="row")
            header = ["discard", "what it does"]
            yield DataTable("What each discard does", header, rows, "", "discards", frame, True)

    def _pairs(self) -> DataTable:
        header = ["policy", "against", *(h for m in self._matchups[:1] for h in m.headings)]
        rows: list[TableRow] = [(m.a, m.b, *m.cells()) for m in self._matchups]
        note = f"{self._played()} Every pairing had the same cards. {_AT_ONCE}"
        return DataTable("Every pairing", header, rows, note, "pairs", self.pairs, True)

    def _payoffs(self) -> Chart:
        names = [rating.a for rating in self._ratings]
        grid = [[self._between.get((a, b)) for b in names] for a in names]
        texts = [[_payoff_text(lead) if lead else "" for lead in row] for row in grid]
        reach = max((lead.win_rate or lead.margin).reach for lead in self._matchups)
        note = "There was too little play for intervals."
        if math.isfinite(reach):
            far = f"{_up(100 * reach)} percentage" if self._wins else _up(reach)
            note = f"Each 95% interval is within ±{far} points. Brackets mark what may be even."
        labels = [name if len(name) <= _NAME else f"…{name[1 - _NAME :]}" for name in names]
        places = [str(place) for place in range(1, len(names) + 1)]
        table = DataTable(
            f"Payoffs: the row's {self._leading.headings[0]} against the column",
            ["", *places],
            [
                (f"{n} {a}", *map(Shown, row))
                for n, a, row in zip(places, labels, texts, strict=True)
            ],
            note if self.cycles else f"{note} No cycle is shown.",
        )
        beaten, where = sum(lead.sign > 0 for lead in grid[0] if lead), in_game([self.run])
        count, others = ("all" if beaten == len(names) - 1 else beaten), len(names) - 1
        finding = f"{names[0]} clearly beats {count} of its {others} opponents{where}"
        finding = finding if beaten and others > 1 else f"Who beats whom{where}?"
        draw = partial(charts.payoffs, names, grid, texts, self._own)
        return Chart("payoffs", "Each row against each column", draw, note, finding, table)

    def _differences_chart(self) -> Chart:
        leads = self._differences[: len(self._entries) - 1]
        best, second = leads[0].a, leads[0].b
        table = DataTable(
            f"How much better {best} does against {self.against} than each other entry",
            ["policy", "less", *leads[0].headings],
            [(lead.a, lead.b, *lead.cells(as_gain=True)) for lead in leads],
            f"Both had the same cards. {_AT_ONCE}",
            "differences",
            self.differences,
        )
        finding = f"Against {self.against}, {best} does better than {second}"
        if second in self.leaders:
            finding = f"Against {self.against}, does {best} do better than {second}?"
        draw = partial(charts.bars, [lead.b for lead in leads], leads, self._own)
        return Chart("differences", table.title, draw, "", finding, table)

    def _parts_chart(self) -> Chart:
        """The chart of the margins' parts, without those of a yardstick or of a mirror image."""
        entries = self._entries[:1] if len(self.policies) == 2 else self._entries
        parts, best = [self._rating_parts[entry.a] for entry in entries], entries[0]
        if len(entries) == 1:
            rows: list[TableRow] = [(lead.part, *lead.cells()) for lead in parts[0]]
            rows.append(("In all", best.cells()[-1]))
            title, header = f"Where the margin of {best.a} comes from", ["part", "points a deal"]
            bound, draw = "", partial(charts.bars, [lead.part for lead in parts[0]], parts[0])
        else:
            rows = [(own[0].a, *(lead.cells()[0] for lead in own)) for own in parts]
            title = "Where each policy's margin comes from, in points a deal"
            header = ["policy", *(lead.part for lead in parts[0])]
            reach = max(lead.margin.reach for own in parts for lead in own)
            bound = f"Each 95% interval is within ±{_up(reach)} points." if reach < math.inf else ""
            draw = partial(charts.parts, parts, self._own)
        note = f"{_PILES} {bound}".strip()
        table = DataTable(
            title, header, rows, note, "ranking_parts", self.ranking_parts, brief=bool(bound)
        )
        is_ahead = best.margin.value >= 0
        own = parts[0] if is_ahead else [lead.reversed() for lead in parts[0]]
        clear, is_most = clear_gains(own, claims=len(entries))
        verb, named = "gains" if is_ahead else "loses", [lead.part.lower() for lead in clear]
        finding = f"Where does the margin of {best.a} come from?"
        if clear:
            verb = f"{verb} most" if is_most else f"clearly {verb}"
            finding = f"{best.a} {verb} from {listed(named, 'and')}"
        return Chart("margin_parts", finding, draw, f"The parts add up. {bound}", table=table)

    def _all_parts(self) -> Iterator[DataTable]:
        yield DataTable(
            "The parts of every pairing's margin", name="margin_parts", frame=self.parts
        )

    def _each_why(self) -> Iterator[Block]:
        for number, why in enumerate(self._explanations[:_MOST_EXPLAINED], 1):
            yield why.section(f"_{number}")
        yield DataTable("Every pairing and split", name="why", frame=self.why)

    def _luck_sentences(self) -> str:
        lead = self._leading
        lead = lead.reversed() if lead.margin.value < 0 else lead
        said = [NOT_KEPT]
        if knows_luck(self.run):
            said = [
                f"{lead.a} wins {show(lead.deals_won, percent=True)} of single deals against "
                f"{lead.b}, and one deal's margin has a standard deviation of "
                f"{show(lead.spread).with_noun('point')}."
            ]
        if lead.deals_to_show.value > 0:
            deals = show(lead.deals_to_show).with_noun("ordinary deal")
            said.append(f"It takes {deals} for {lead.a} to lead 19 times in 20.")
        if lead.matches_to_show and lead.sign:
            matches, better = show(lead.matches_to_show), lead.of_leader().a
            said.append(
                f"It takes {matches.with_noun('match', 'matches')} for {better} to have won more "
                "of them, 19 times in 20."
            )
        return " ".join(said)

    def _luck(self) -> Section:
        """The luck in one policy's pairings, with the better one first. The file has them all."""
        own = (m for m in self._matchups if (self.against or self._entries[0].a) in (m.a, m.b))
        rows: list[TableRow] = [
            (
                m.a,
                m.b,
                show(m.deals_won, percent=True),
                *map(show, filter(None, [m.spread, m.deals_to_show, m.matches_to_show])),
            )
            for m in (m.reversed() if m.margin.value < 0 else m for m in own)
        ]
        header = ["policy", "against", "deals won", "spread", "deals to show", "matches to show"]
        note = _LUCK if knows_luck(self.run) else f"{_LUCK} {NOT_KEPT}"
        frame = self.pairs.select("a", "b", cs.contains("deals_won", "spread", "_to_show"))
        table = DataTable("How single deals go", header[: len(rows[0])], rows, note, "luck", frame)
        return Section("Luck and skill", [table], folded=True)

    def _progress(self) -> Iterator[Section]:
        order = [rating.a for rating in self._ratings]
        shown = sorted(self._matchups, key=lambda m: sorted(map(order.index, (m.a, m.b))))
        histories = [
            [lead.reversed() if is_turned else lead for lead in self._so_far(m)]
            for m in shown[: charts.MOST_PANELS]
            for is_turned in [self.against is None and order.index(m.b) < order.index(m.a)]
        ]
        note = "The band is a 95% confidence sequence: it holds at every point at once."
        if self.precision is None:
            note = "The band is the 95% interval at each point. Only its last point is a result."
        title, lead = "The margin so far", self._leading
        if len(shown) > len(histories):
            title += f", in {len(histories)} pairings from the top of the ranking"
        finding = (
            f"After {counted(lead.deals, 'deal')}, the margin of {lead.a} over {lead.b} is "
            f"{lead.cells()[-1]} points a deal"
        )
        table = DataTable("Every pairing's margin so far", name="margin_so_far", frame=self.history)
        draw = partial(charts.progress, [{e.deals: e for e in each} for each in histories])
        chart = Chart("margin_so_far", title, draw, note, finding, table)
        yield Section("As the deals accumulate", [chart], folded=True)


def _precision(standings: Standings) -> str:
    goal, cap = f"±{standings.precision:g} points", counted(standings.cap or 0, "pair")
    if standings.precision_met:
        return f"Play stopped once every margin was within {goal}, with a cap of {cap} each."
    if standings.run.complete:
        return f"Play stopped at the cap of {cap}, before every margin was within {goal}."
    return f"Play was interrupted before every margin was within {goal}."


def _payoff_text(lead: Lead) -> str:
    text = f"{lead.win_rate.value:.0%}" if lead.win_rate else charts.whole_points(lead)
    return text if lead.sign else f"({text})"


def _up(reach: float) -> str:
    return f"{math.ceil(reach):,}" if reach >= 10 else f"{math.ceil(10 * reach) / 10:g}"


def _described(discard: Part) -> str:
    """The start of a discard's docstring. A user's file is read, and not run."""
    from simkit.strategies import library

    if discard.conditions:
        return f"A strategy card of {counted(len(discard.conditions), 'line')}."
    if discard.name in library.WHOLE and not discard.sources:
        return f"The discard of {discard.name}. {library.POLICIES[discard.name].sentence}"
    if not discard.sources:
        function = library.strategies("discard").get(discard.name)
        return library.sentence(function).replace("`", "") if function else discard.name
    try:
        body = ast.parse(discard.sources[discard.name]).body
    except (SyntaxError, ValueError, RecursionError):  # the folder's copy may have been altered
        body = []
    functions = [f for f in body if isinstance(f, ast.FunctionDef) and f.name == "discard"]
    text = (ast.get_docstring(functions[-1]) or "") if functions else ""
    return " ".join(text.partition("\n\n")[0].split()) or f"The discard in {discard.name}."
