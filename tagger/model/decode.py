"""Decoding: from sentences of tokens to their best states. Every caller comes through here."""

from collections.abc import Mapping, Sequence
from copy import copy

import numpy as np

from tagger.jit import Floats, Ints, inlined, kernel, unchecked
from tagger.jit.pinned import Pinned
from tagger.lattice.arrays import Candidates, add_edges
from tagger.lattice.doubts import average, find_doubts
from tagger.lattice.forward_backward import backward, forward, log_likelihood, read_posteriors
from tagger.lattice.merging import merge_states
from tagger.lattice.pruning import prune
from tagger.lattice.viterbi import find_majority_path, viterbi
from tagger.model.constraints import Allowed, constraints_on, constraints_on_pieces
from tagger.model.correction import correct
from tagger.model.headlines import recase_headlines
from tagger.model.keys import Keys, keys_for
from tagger.model.look_up import look_up
from tagger.model.parameters import Parameters
from tagger.model.pieces import cut
from tagger.model.record import Detail, LatticeRecord, write_down
from tagger.model.result import Decoding
from tagger.model.settings import Pruning
from tagger.model.tables import DecoderTables, Derived, decoder_tables, derive
from tagger.model.word_cache import Constraints, find_rows, make_room
from tagger.model.workspace import Workspace

# Tokens are looked up this many at a time, so that their waits for memory overlap.
_RUN = 400


@kernel
def decode(
    tables: DecoderTables,
    data: Ints,
    offsets: Ints,
    lengths: Ints,
    constraints: Constraints,
    work: Workspace,
    states: Ints,
    in_lexicon: Ints,
    record: LatticeRecord,
) -> int:
    """Fill in each token's best state and its word's index in the lexicon.

    The keys are UTF-8 in `data`, from their `offsets`. Returns the number of edges in `record`.
    """
    cache, words, lattice, path = work.cache, work.words, work.lattice, work.path
    tag_of, (gamma, steps) = tables.tag_of, work.posteriors
    is_recorded = len(record.lengths) > 0
    token = start = stop = recorded = 0
    for sentence in range(len(lengths)):
        count = lengths[sentence]
        last = count + 1  # Tokens 0 and `last` are the boundaries.

        # Each word's candidate states, and b(w | t) for them, a run of tokens at a time.
        if token + count > stop:
            start, stop = token, min(token + max(count, _RUN), len(states))
            make_room(cache, stop - start, (stop - start) * tables.width)
            look_up(
                data, offsets, start, stop, constraints, tables.words, cache, work.new, work.run
            )
        words[0] = words[last] = 0
        for i in range(count):
            words[i + 1] = work.run[token - start + i]

        # The lattice, of the candidates that are likely in this sentence.
        beam = tables.short_beam if count <= tables.short_sentence else tables.beam
        between = tables.first.between
        prune(words, last, cache.candidates, between, beam, work.pruning, lattice)

        if lattice.nodes[last] == last and not is_recorded:  # Only one path is left.
            for i in range(last):
                path[i] = i
        else:
            add_edges(lattice, last)
            is_averaged = _find_posteriors(tables, last, beam, work)
            # A record needs its steps merged, and averaged steps need not agree with γ.
            if is_recorded or is_averaged or not find_majority_path(lattice, last, gamma, path):
                # Viterbi finds the best tags. Training the correction needs the states unmerged.
                if len(tag_of) and not len(record.slots):
                    merge_states(lattice, last, tag_of, work.posteriors, work.psi, work.merged)
                viterbi(lattice, last, steps, work.delta, work.psi, path)

        for i in range(count):
            states[token + i] = lattice.states[path[i + 1]]
            in_lexicon[token + i] = cache.in_lexicon[words[i + 1]]
        if is_recorded:
            slots = work.correction.slots
            recorded += write_down(
                lattice, last, work.posteriors, cache, slots, record, token, recorded
            )
        if len(record.log_likelihoods):
            record.log_likelihoods[sentence] = log_likelihood(work.first, last, 0)
        token += count
    return recorded


@inlined
def _find_posteriors(tables: DecoderTables, last: int, beam: float, work: Workspace) -> bool:
    """Fill `work.posteriors` for the sentence. Returns whether other members were averaged in."""
    cache, lattice, posteriors, doubts = work.cache, work.lattice, work.posteriors, work.doubts
    find_rows(
        lattice.nodes[last + 1], tables.substates, cache, work.lacking, work.levels, lattice.rows
    )
    B, members = cache.vectors, tables.substates.prior.shape[1]

    # Forward-backward sums out the first member's sub-states.
    forward(lattice, 0, last, tables.first, B, range(1), work.first)
    backward(lattice, 0, last, tables.first, B, range(1), work.first)
    read_posteriors(lattice, last, work.first, posteriors)

    # The other members do the same where the first is in doubt.
    spans = 0
    if members > 1:
        spans = find_doubts(lattice, last, posteriors.gamma, tables.doubt, tables.margin, doubts)
        for span in range(spans):
            a, b = doubts.spans[span, 0], doubts.spans[span, 1]
            forward(doubts.lattice, a, b, tables.others, B, range(1, members), work.others)
            backward(doubts.lattice, a, b, tables.others, B, range(1, members), work.others)
            average(doubts, a, b, work.others, posteriors)

    # What is still in doubt gets a factor from the wider sentence.
    if len(tables.correction.weights):
        traits, room = cache.traits, work.correction
        correct(lattice, last, beam, work.words, traits, tables.correction, room, posteriors)
    return spans > 0


class Decoder:
    """Calls `decode` with a model's tables. Threads can share it."""

    def __init__(
        self, parameters: Parameters, pruning: Pruning | None = None, derived: Derived | None = None
    ) -> None:
        """`pruning` takes the place of the model's own. `derived` saves deriving it again."""
        self.parameters = parameters
        self._is_textbook = parameters.smoothing.add_k is not None
        self._needs_legal_tables = self._is_textbook and parameters.forbidden_steps.any()
        derived = derived or derive(parameters)
        self._casings = derived.casings
        self._tables = Pinned(decoder_tables(parameters, derived, pruning))
        self._prior: Floats = self.tables.substates.prior
        self._no_record = LatticeRecord.empty(Detail.PATH, np.empty(0, np.int64), 0, 0)
        self._idle = [self._workspace()]  # A thread takes one, or makes another.

        keys, out = keys_for([], []), np.empty(0, np.int64)
        free = constraints_on(keys, parameters.labels, None, None)
        example = self._tables, *keys[:3], free, self._idle[0], out, out, self._no_record
        self._decode = unchecked(decode, *example)

    def decode(
        self,
        tokens: Sequence[str],
        lengths: Sequence[int] | Ints,
        fixed: Mapping[int, Allowed] | None = None,
        user_lexicon: Mapping[str, Allowed] | None = None,
        detail: Detail = Detail.PATH,
    ) -> Decoding:
        """Sentences laid end to end. `fixed` constrains tokens by index, before `user_lexicon`."""
        keys = written = keys_for(tokens, lengths)
        constraints = constraints_on(keys, self.parameters.labels, fixed, user_lexicon)
        if len(keys.capitalised) and not self._is_textbook:
            keys = recase_headlines(keys, self._casings, self.parameters.settings.headline_chance)
        if keys.is_whole:
            return Decoding(self.parameters, written, keys, *self._run(keys, constraints, detail))
        pieces = cut(keys)
        constraints = constraints_on_pieces(constraints, pieces, self.parameters.labels)
        states, in_lexicon, record = self._run(pieces.keys, constraints, detail)
        order = pieces.order
        return Decoding(
            self.parameters, written, keys, states[order], in_lexicon[order], record, order
        )

    def candidates(
        self, words: Sequence[str], user_lexicon: Mapping[str, Allowed] | None = None
    ) -> Candidates:
        """Each word's states and their b(w | t), before any sentence has ruled some out."""
        unpruned = copy(self)
        unpruned._tables = Pinned(self.tables._replace(beam=0.0, short_beam=0.0))
        lengths = np.ones(len(words), np.int64)
        record = unpruned.decode(words, lengths, None, user_lexicon, Detail.EMISSIONS).record
        assert record is not None
        return Candidates(record.nodes, record.states, record.emissions[:-1, 0].sum(axis=1))

    @property
    def tables(self) -> DecoderTables:
        return self._tables.value

    @property
    def state_prior(self) -> Floats:
        """P(t)"""
        return self.tables.words.emissions.prior

    def _run(
        self, keys: Keys, constraints: Constraints, detail: Detail
    ) -> tuple[Ints, Ints, LatticeRecord | None]:
        data, offsets, lengths, _, _ = keys
        count, tables, record = len(offsets) - 1, self._tables, self._no_record
        if self._needs_legal_tables and not len(constraints.of_tokens):
            tables = self._legal_tables()
        states, in_lexicon = np.empty(count, np.int64), np.empty(count, np.int64)
        if detail:
            record = LatticeRecord.empty(detail, lengths, self.tables.width, self._prior.shape[1])
        try:
            work = self._idle.pop()
        except IndexError:
            work = self._workspace()
        edges = self._decode(
            tables, data, offsets, lengths, constraints, work, states, in_lexicon, record
        )
        self._idle.append(work)
        return states, in_lexicon, record.trimmed(edges, self._prior[-1]) if detail else None

    def _legal_tables(self) -> Pinned[DecoderTables]:
        """With forbidden steps at 0, rather than just very unlikely.

        Without smoothing, a few unseen events are less likely still, so a forbidden step could win.
        """
        first = self.tables.first
        first = first._replace(between=first.between * ~self.parameters.forbidden_steps)
        return Pinned(self.tables._replace(first=first))

    def _workspace(self) -> Pinned[Workspace]:
        return Pinned(Workspace.empty(self.tables.words, self._prior, self.tables.width))
