"""Evidence from the words of a name that the other entity has, lacks or contradicts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.hashing import Hashes, as_bytes, mixed
from kgweld.core.kernels import Floats, Ints, Mask, bit_count, helper, kernel
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, entries, find
from kgweld.features.context import AGAINST, FOR, Context, Evidence
from kgweld.features.text.names import Names, across_scripts
from kgweld.features.text.similarity import Sided
from kgweld.features.text.vectors import character_grams, columns_of, hash_words, split_words


class Kind(IntEnum):
    WORD = 0
    LETTER = 1
    SHORT_NUMBER = 2
    LONG_NUMBER = 3  # mostly years and codes


@dataclass(frozen=True)
class WordHabits:
    """What links have shown about the words of one graph's names.

    A rate is how often the counterpart's record has the word too.
    """

    kind_rates: tuple[float, ...] = (PARAMETERS.word_rate,) * len(Kind)
    rates: Mapping[str, float] = field(default_factory=dict)  # of the frequent words
    variants: Mapping[str, str] = field(default_factory=dict)  # what the other graph says instead


class Vocabulary(NamedTuple):
    """An entry for each distinct word of the names."""

    kinds: Ints
    rarities: Floats  # 1 for a word that only one entity has
    initials: Ints
    signatures: Hashes  # a bit for each pair of letters
    columns: Ints  # in the records


class Wording(NamedTuple):
    """One graph's names and records, and what its words cost when the counterpart lacks them."""

    names: Csr  # entity -> words
    records: Csr  # entity -> the columns of all its words
    costs: Floats
    variants: Ints  # the word itself, if it has none


class Words:
    """The words of both graphs' names, and where to look for them."""

    def __init__(self, names: Names, records: Sided) -> None:
        """The first part of the `records` is their words."""
        words = split_words(names.texts)
        self.words = words["word"].unique().sort()
        numbers = (words["word"].rank("dense") - 1).to_numpy()
        shape = len(names.texts), len(self.words)
        named = Csr.summing(words["row"].to_numpy(), numbers, np.ones(len(numbers)), shape)
        self.names, self.records = Sided.of(named, names.shape[0]), records
        if any(
            len(rows) > len(own.starts) - 1 for rows, own in zip(names.owners, records, strict=True)
        ):
            self.records = Sided(*map(Csr.take, records, names.owners))
        self.is_latin, self.spellings = names.is_latin, names.spellings
        self.is_numbered = np.concatenate(
            [
                in_a_series(own)
                for own in (names.texts[: names.shape[0]], names.texts[names.shape[0] :])
            ]
        )
        holders = np.bincount(named.columns, minlength=len(self.words))
        rarities = 1 - np.log(holders) / np.log(len(names.texts) + PARAMETERS.unseen_texts)
        self.vocabulary = Vocabulary(
            _kinds(self.words),
            rarities.astype(np.float32),
            as_bytes(self.words.str.head(1)).copy(),
            _signatures(self.words),
            columns_of(hash_words(self.words), records.left),
        )

    def evidence(self, habits: tuple[WordHabits, WordHabits]) -> WordEvidence:
        return WordEvidence(self, *map(self._wording, self.names, self.records, habits))

    def learnt(self, links: Candidates) -> tuple[WordHabits, WordHabits]:
        """From links that are scored by their weight as examples."""
        links = self.spellings.best(links).scored(links.score)
        named = self.names.held(links) > 0
        links = links[named & ~across_scripts(self.is_latin, links)]
        ours, theirs = map(self._wording, self.names, self.records, [WordHabits()] * 2)
        left = self._uses(ours, theirs, links.left, links.right, links.score)
        right = self._uses(theirs, ours, links.right, links.left, links.score)
        return self._habits(left, right), self._habits(right, left)

    def _wording(self, names: Csr, records: Csr, habits: WordHabits) -> Wording:
        rates = np.array(habits.kind_rates, np.float32)[self.vocabulary.kinds]
        rates[self._numbers(habits.rates)] = list(habits.rates.values())
        variants = np.arange(len(self.words), dtype=np.int32)
        variants[self._numbers(habits.variants)] = self._numbers(habits.variants.values())
        costs = -np.log(1 - np.minimum(rates, np.float32(PARAMETERS.highest_word_rate)))
        return Wording(names, records, costs, variants)

    def _numbers(self, words: Iterable[str]) -> Ints:
        return self.words.search_sorted(pl.Series(list(words), dtype=pl.String)).to_numpy()

    def _uses(
        self, own: Wording, other: Wording, entities: Ints, partners: Ints, weights: Floats
    ) -> pl.DataFrame:
        """A row for each word of one end of a link, and whether the other end has it."""
        names = own.names.take(entities)
        link = names.row_of_entries()
        kept = _held(self.vocabulary, other, partners[link], names.columns)
        return pl.DataFrame(
            {
                "link": link,
                "word": names.columns,
                "kind": self.vocabulary.kinds[names.columns],
                "weight": weights[link].astype(np.float64),
                "kept": kept,
            }
        )

    def _habits(self, own: pl.DataFrame, other: pl.DataFrame) -> WordHabits:
        word, kind, weight, kept = (column.to_numpy() for column in own[:, 1:])

        def rates(groups: Ints, usual: Floats, doubt: float) -> tuple[Floats, np.ndarray]:
            uses, keeps = (np.bincount(groups, w, len(usual)) for w in (weight, weight * kept))
            return ((keeps + doubt * usual) / (uses + doubt)).round(3), uses

        usual = np.array(WordHabits.kind_rates)
        kind_rates, _ = rates(kind, usual, PARAMETERS.counterpart_doubt)
        word_rates, uses = rates(word, kind_rates[self.vocabulary.kinds], PARAMETERS.word_doubt)
        frequent = np.flatnonzero(uses >= PARAMETERS.fewest_cases)
        variants = _variants(own, other)
        return WordHabits(
            tuple(kind_rates.tolist()),
            dict(zip(self.words[frequent], word_rates[frequent].tolist(), strict=True)),
            dict(zip(*(self.words[column] for column in variants), strict=True)),
        )


def _variants(own: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """Pairs of words such that, where a link lacks the first, it mostly has the second instead."""
    own, other = (uses.filter(~pl.col("kept"), kind=Kind.WORD) for uses in (own, other))
    lost = own.group_by("word").agg(lost=pl.col("weight").sum())
    lost = lost.filter(pl.col("lost") >= PARAMETERS.fewest_cases)
    return (
        own.join(lost, "word")
        .join(other.select("link", variant="word"), "link")
        .group_by("word", "variant")
        .agg(pl.col("weight").sum().round(3), pl.col("lost").first())
        .filter(pl.col("weight") >= pl.max_horizontal(pl.col("lost") / 2, PARAMETERS.fewest_cases))
        .sort("word", "weight", "variant")
        .unique("word", keep="last", maintain_order=True)
        .select("word", "variant")
    )


class WordEvidence(Evidence):
    """A word that one name adds may be a detail. Two in one place tell siblings apart."""

    kind = "names"
    signs = MappingProxyType(
        {
            "words: lesser share found": FOR,
            "words: greater share found": FOR,
            "words: rarity found": FOR,
            "words: lesser cost missing": AGAINST,
            "words: greater cost missing": AGAINST,
            "words: number missing": AGAINST,
            "words: other word": AGAINST,
            "words: other number": AGAINST,
            "words: other mark": AGAINST,
            "words: other rare word": AGAINST,
            "words: in a series": AGAINST,
        }
    )

    def __init__(self, words: Words, left: Wording, right: Wording) -> None:
        self._vocabulary, self._names, self._is_latin = (
            words.vocabulary,
            words.names,
            words.is_latin,
        )
        self._is_numbered = words.is_numbered
        self._left, self._right, self._spellings = left, right, words.spellings

    def __call__(self, context: Context) -> WordEvidence:
        return self

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        pairs, likeness = self._spellings.best(pairs), PARAMETERS.word_likeness
        ours = _look_up(
            self._vocabulary, self._left, self._right, pairs.left, pairs.right, *likeness
        )
        theirs = _look_up(
            self._vocabulary, self._right, self._left, pairs.right, pairs.left, *likeness
        )
        sums = np.stack([ours.T, theirs.T], axis=1)  # (sums, sides, pairs)
        sums *= self._names.held(pairs)
        whole, found, missing, word, letter, short, long, rarest = sums
        # A translation lacks every word, but still has its numbers.
        in_one_script = ~across_scripts(self._is_latin, pairs)
        missing *= in_one_script
        share, number = found / (whole + np.float32(1e-6)), np.maximum(short, long)
        measured = (
            *(2 * extreme(share, axis=0) for extreme in (np.min, np.max)),
            np.log(1 + found.min(axis=0)),
            *(np.log(1 + extreme(missing, axis=0)) for extreme in (np.min, np.max)),
            number.max(axis=0) / 2,
            word.min(axis=0) / 2 * in_one_script,
            number.min(axis=0) / 2,
            np.maximum(letter, short).min(axis=0) / 2 * in_one_script,
            2 * rarest.min(axis=0) * in_one_script,  # not learnt, as false links would excuse it
            self._is_numbered[pairs.left] & self._is_numbered[pairs.right + pairs.shape[0]],
        )
        return dict(zip(self.signs, measured, strict=True))


def in_a_series(names: pl.Series) -> Mask:
    """Which names differ from another of their graph only in a letter or a small number.

    `Bay 2` is second of something, and so names nothing by itself.
    """
    name = pl.first()
    stem = name.str.replace_all(r"\b(?:\d\d?|[a-z])\b", "")
    return names.to_frame().select(name.n_unique().over(stem) > 1).to_series().to_numpy()


def _kinds(words: pl.Series) -> Ints:
    word = pl.first()
    size = word.str.strip_chars("+#").str.len_bytes()
    kinds = (
        pl.when(word.str.contains(r"^\d"))
        .then(pl.when(size < 4).then(Kind.SHORT_NUMBER.value).otherwise(Kind.LONG_NUMBER.value))
        .otherwise(pl.when(size == 1).then(Kind.LETTER.value).otherwise(Kind.WORD.value))
    )
    return words.to_frame().select(kinds).to_series().to_numpy().astype(np.int8)


def _signatures(words: pl.Series) -> Hashes:
    grams, signatures = character_grams(words, 2), np.zeros(len(words), np.uint64)
    np.bitwise_or.at(signatures, grams.rows, np.uint64(1) << (mixed(grams.hashes) >> np.uint64(58)))
    return signatures


@kernel
def _held(vocabulary: Vocabulary, side: Wording, entities: Ints, words: Ints) -> Mask:
    held = np.empty(len(entities), np.bool_)
    for use in range(len(entities)):
        held[use] = _has(vocabulary, side, entities[use], words[use])
    return held


@kernel
def _look_up(
    vocabulary: Vocabulary,
    own: Wording,
    other: Wording,
    entities: Ints,
    candidates: Ints,
    unlike: float,
    alike: float,
) -> Floats:
    """Look for each word of an entity's name in its candidate's record.

    Gives, per pair: the rarity of all its words and of those found, the cost of those missing, the
    highest such cost for each kind of word, and the highest rarity that is missing.
    """
    sums = np.zeros((len(entities), 8), np.float32)
    for pair in range(len(entities)):
        entity, candidate = entities[pair], candidates[pair]
        for entry in entries(own.names, entity):
            word, found = own.names.columns[entry], 0.0
            variant = own.variants[word]
            if _has(vocabulary, other, candidate, word) or (
                variant != word and _has(vocabulary, other, candidate, variant)
            ):
                found = 1.0
            elif vocabulary.kinds[word] <= Kind.LETTER:
                for their_entry in entries(other.names, candidate):
                    theirs = other.names.columns[their_entry]
                    likeness = _likeness(vocabulary, word, theirs)
                    if likeness > unlike and find(own.names, entity, theirs) < 0:
                        found = max(found, min((likeness - unlike) / (alike - unlike), 1.0))
            cost, kind = (1 - found) * own.costs[word], 3 + vocabulary.kinds[word]
            sums[pair, 0] += vocabulary.rarities[word]
            sums[pair, 1] += vocabulary.rarities[word] * found
            sums[pair, 2] += cost
            sums[pair, kind] = max(sums[pair, kind], cost)
            sums[pair, 7] = max(sums[pair, 7], vocabulary.rarities[word] * (1 - found))
    return sums


@helper
def _has(vocabulary: Vocabulary, side: Wording, entity: int, word: int) -> bool:
    """Only the name counts for a letter or a short number, as a record has many by accident."""
    if find(side.names, entity, word) >= 0:
        return True
    is_telling = vocabulary.kinds[word] == Kind.WORD or vocabulary.kinds[word] == Kind.LONG_NUMBER
    return is_telling and find(side.records, entity, vocabulary.columns[word]) >= 0


@helper
def _likeness(vocabulary: Vocabulary, first: int, second: int) -> float:
    """The cosine of two words' pairs of letters. An initial is as close as a word with a typo."""
    kinds = vocabulary.kinds[first] + vocabulary.kinds[second]
    if kinds == Kind.WORD + Kind.LETTER:
        return 2 / 3 if vocabulary.initials[first] == vocabulary.initials[second] else 0.0
    if kinds != Kind.WORD + Kind.WORD:
        return 0.0
    ours, theirs = vocabulary.signatures[first], vocabulary.signatures[second]
    return bit_count(ours & theirs) / np.sqrt(bit_count(ours) * bit_count(theirs))
