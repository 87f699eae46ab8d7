"""The constants that decide what the default method links, each with its reason.

The scorer's weights were trained with these values. After changing one, train them again.
Sizes of blocks, tables and samples that only trade time against memory stay with their code.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fitting:
    """How a scorer is fitted to examples."""

    steps: int  # at most
    passes: int  # over the examples, at most
    batch: int  # examples
    step_size: float
    # For all examples together, so that a few of them leave the weights near their start.
    network_penalty: float
    linear_penalty: float


@dataclass(frozen=True)
class Parameters:
    # Candidates: how many each search proposes for an entity.
    name_candidates: int = 6
    record_candidates: int = 8
    code_candidates: int = 3
    nearby_candidates: int = 5
    vicinity_candidates: int = 6
    tie_candidates: int = 3
    # Through neighbours, as many as the mean degree, since a dense graph shares more by chance.
    neighbour_candidates: tuple[int, int] = (12, 32)
    # A proposed pair is weighed again only if it is among the best of one of its entities.
    kept_candidates: int = 3
    # Searches walk only through beliefs this strong, as the rest would multiply their work.
    walked_belief: float = 0.1
    # An entity that seems taken is proposed less, but not never, since the belief may be wrong.
    taken_discount: float = 0.8

    # Folding. The share of a relation's nodes that must look as if they only describe.
    describing_share: float = 0.9
    # More anonymous nodes than this for each owner are a list of things.
    most_describing: int = 8
    # Bare names are synonyms if this share of them have a word of their owner's name.
    variant_share: float = 0.4

    # Structure. How many of the entities within two steps stand for an entity's surroundings.
    vicinity: int = 32
    # What a shared neighbour is worth in a search when the relations do not agree.
    any_relation: float = 0.1
    # An entity's kind is learnt from so many of the commonest roles, as so many numbers.
    kind_roles: int = 128
    kind_axes: int = 16
    # Links that are imagined to show no likeness in kind, so that a few cannot make any up.
    kind_doubt: float = 30.0
    # An entity next to more seeds than this is not counted as the centre of their wedges.
    widest_wedge: int = 10
    # Edges and wedges that are imagined beside the seeds' own, and the share of them that is kept.
    fit_doubt: tuple[float, float] = (1.5, 0.8)
    # Without names, links that values on edges may have started are void at the first share, and
    # hold from the second: that of their cycles that close, or of them that are seeds or anchors.
    real_links: tuple[float, float] = (0.08, 0.16)
    # Equal shapes are anchors if chance explains at most this share of them, and of a few more.
    chance_shapes: float = 0.1
    # A property of edges is compared if the other graph has this share of its values.
    met_edge_values: float = 0.2
    # Cases that are imagined for each property, so that one coincidence is no rule.
    count_doubt: float = 2.0
    # Relations need more, since every link brings the edge that it was found by.
    role_doubt: float = 5.0
    # Two classes correspond fully if they share this much of the links of the one with fewer.
    class_share: float = 0.5
    class_doubt: float = 10.0
    # Properties that go together less than this are not taken to correspond.
    property_agreement: float = 0.15

    # Text. Spelling tells little beyond a text's opening, where its words still count.
    spelt_characters: int = 200
    # A synonym counts for a little less than a name, so that it loses a tie.
    synonym_weight: float = 0.95
    # A further name that more entities share is a title or a category.
    most_namesakes: int = 3
    # The cosine from which the owners of two local names count as one.
    like_owners: float = 0.7
    # Texts that are imagined beside the real ones, so that rarity means something in three rows.
    unseen_texts: int = 20
    # The rank of the rival that stands for an entity's crowd of look-alikes.
    crowd: int = 4
    # How often a counterpart has a name's word: before any link, and at most.
    word_rate: float = 0.85
    highest_word_rate: float = 0.98
    # Links that are imagined for each word, so that two cases do not make its rate.
    word_doubt: float = 4.0
    # Two words go from different to the same between these cosines of their pairs of letters.
    word_likeness: tuple[float, float] = (0.35, 0.8)
    # Links that must show a variant or a translation before it is a rule.
    fewest_cases: int = 3

    # Values. The share of a property's values that must have a form, as some are always odd.
    parsed_share: float = 0.8
    # Equal ids suffice alone if chance would give this many times fewer.
    beyond_chance: int = 10
    # Other equal IRIs need facts that agree this share of the way from chance to always.
    borne_out: float = 0.15
    # An anchor's cosine may have so few rivals that reach this share of it.
    anchor_lead: float = 0.75
    anchor_rivals: int = 3
    # Enough to pair properties on, and what each of a few copies gets.
    pairing_belief: float = 0.2
    # Two fields correspond if links lead shuffled pairs by so many standard deviations, and gain
    # these log-odds in all and on average.
    least_lead: float = 1.1
    least_gain: float = 3.0
    least_mean_gain: float = 0.25
    # Among ways to compare. A point stands for two numbers, codes that are merely alike are
    # neighbours in a series, and a translation is fitted to the links that it is judged on.
    preference: tuple[tuple[str, float], ...] = (
        ("vector", 2.0), ("code", 1.5), ("number", 1.05), ("text", 1.0), ("category", 0.95)
    )  # fmt: skip
    name_preference: float = 1.2
    # After so many rounds, fields are paired on links instead of anchors.
    anchored_rounds: int = 2
    # How close counterparts are before anything is learnt, from the closest degree to the last:
    # mostly very close, and a tenth of the time no closer than chance.
    closeness: tuple[float, ...] = (0.36, *[0.06] * 4, *[0.05] * 4, *[0.04] * 2, 0.02, 0.1)
    # The share of a category's links, beyond chance, that makes another its translation.
    translated_share: float = 0.4
    # So many numbers of the same entities are compared as one vector.
    bundled_numbers: int = 20
    # Repeats of a value that must agree in another field before the two count as one.
    fewest_repeats: int = 5
    # Imagined links that keep a few false ones from redefining what a counterpart is like.
    counterpart_doubt: float = 30.0
    # Of its starting share, each degree of closeness keeps this much, or learning would shrink
    # onto exact copies.
    least_share: float = 0.05
    # Samples: of links to learn from, and of random pairs that show what chance gives.
    most_examples: int = 4000
    random_pairs: int = 20_000

    # The prior. Shares beyond these are not believed, so that evidence can always overrule it.
    overlap_range: tuple[float, float] = (0.01, 0.93)
    # These draw the share of a few rows to a half, and that of a few members to the others'.
    share_ridge: float = 1.25
    trait_ridge: float = 3.0
    # Entities that must have a value for it to be a trait.
    least_stratum: int = 20
    # The powers of the share and of its rest. At 1, scores and shares drive each other to an end.
    prior_trust: tuple[float, float] = (0.5, 0.8)

    # The holdout. It takes this share of many seeds, and half of it from `spared_seeds`.
    hidden_share: float = 0.25
    spared_seeds: int = 60
    most_hidden: int = 3000
    # Decoys for each hidden seed. As few as the first figure are asked if orphans seem rare.
    decoys_per_hidden: tuple[float, float] = (0.05, 0.5)
    # Entities with no known answer, for each seed that a band of degrees lacks.
    stand_ins: float = 1.0
    # A few firm beliefs give a wild estimate of overlap, so some are imagined, with this overlap.
    firm_doubt: float = 3.0
    imagined_overlap: float = 0.2
    # Without names, so many are imagined with the overlap that the seeds' wedges show.
    wedge_trust: float = 10.0
    # Decoys that earn the estimate half of its trust.
    holdout_doubt: float = 5.0
    # Rounds before it counts, or caution would keep a few seeds from ever spreading.
    wary_from: int = 3
    # Below this overlap, the prior odds fall with this power of it.
    wary_overlap: float = 0.6
    wariness: float = 1.4
    # The same between these overlaps of wedges, which neighbourhoods make look high. Graphs that
    # model their edges differently lose every wedge, so less than the first is not believed.
    wary_wedges: tuple[float, float] = (0.1, 0.7)
    # Links that lean on each other look surer than they are. So each unit of caution adds this to
    # the temperature of the confidences, up to the second figure.
    tempering: tuple[float, float] = (0.7, 1.4)
    adapting: Fitting = Fitting(200, 20, 64, 0.005, 20.0, 2.0)

    # The loop. A belief keeps this share from the round before, which damps swings.
    memory: float = 0.3
    # Weaker beliefs are no evidence, and an entity with a stronger one stops searching.
    faint: float = 0.03
    settled: float = 0.95
    # A phase lasts while the total belief changes by more than this share in a round.
    steady: float = 0.01
    # The fewest and the most rounds of each phase before the closing round.
    rounds: tuple[tuple[int, int], ...] = ((4, 12), (2, 8))
    # After so many rounds, the two graphs take turns to search. Beliefs carry the rest over.
    two_way_rounds: int = 2
    # A few seeds need longer. A phase goes on while belief grows by this share, up to so many.
    spreading: float = 0.05
    most_rounds: int = 50
    # Plain belief propagation (1.0) turns a slight lead among look-alikes into certainty.
    echo_removed: float = 0.8

    # Groups. A pair with this share of its group's belief has been told apart.
    told_apart: float = 0.9
    # In a flat table, rivals of a sure match with this share of its belief are its siblings.
    sibling_belief: float = 0.3
    # Siblings may all be right. Of others only one is, so a guess among more is mostly wrong.
    largest_guess: int = 2
    # Between these thresholds, a group's link comes to need all of the threshold by itself.
    pooling_ends: tuple[float, float] = (0.5, 0.6)


PARAMETERS = Parameters()
