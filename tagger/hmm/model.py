"""The HMM class."""

import numpy as np
from scipy.special import logsumexp

from tagger.hmm.parameters import Parameters, log


class HMM:
    def __init__(self, start, transitions, emissions, states=None, symbols=None):
        self.start, self.transitions, self.emissions = (
            np.array(table, dtype=float) for table in (start, transitions, emissions)
        )
        self.states = tuple(range(len(self.start)) if states is None else states)
        self.symbols = tuple(range(self.emissions.shape[1]) if symbols is None else symbols)
        self._codes = {symbol: code for code, symbol in enumerate(self.symbols)}

    def _evidence(self, observed):
        return log(self.emissions.T[[self._codes[symbol] for symbol in observed]])

    def forward(self, observed):
        alpha, log_a = self._evidence(observed), log(self.transitions)
        alpha[0] += log(self.start)
        for t in range(1, len(alpha)):
            alpha[t] += logsumexp(alpha[t - 1, :, None] + log_a, axis=0)
        return alpha

    def backward(self, observed):
        log_b, log_a = self._evidence(observed), log(self.transitions)
        beta = np.zeros_like(log_b)
        for t in range(len(beta) - 2, -1, -1):
            beta[t] = logsumexp(log_a + log_b[t + 1] + beta[t + 1], axis=1)
        return beta

    def log_likelihood(self, observed):
        return float(logsumexp(self.forward(observed)[-1]))

    def posteriors(self, observed):
        joint = self.forward(observed) + self.backward(observed)
        return np.exp(joint - self.log_likelihood(observed))

    def pair_posteriors(self, observed):
        after = (self._evidence(observed) + self.backward(observed))[1:, None, :]
        joint = self.forward(observed)[:-1, :, None] + log(self.transitions) + after
        return np.exp(joint - self.log_likelihood(observed))

    def expected_counts(self, sequences):
        counts = Parameters(*map(np.zeros_like, (self.start, self.transitions, self.emissions)))
        for observed in sequences:
            gamma = self.posteriors(observed)
            counts.start[:] += gamma[0]
            counts.transitions[:] += self.pair_posteriors(observed).sum(axis=0)
            np.add.at(counts.emissions.T, [self._codes[symbol] for symbol in observed], gamma)
        return counts

    def viterbi(self, observed):
        delta, log_a = self._evidence(observed), log(self.transitions)
        delta[0] += log(self.start)
        for t in range(1, len(delta)):
            delta[t] += (delta[t - 1, :, None] + log_a).max(axis=0)
        path = [delta[-1].argmax()]
        for row in delta[-2::-1]:
            path.append((row + log_a[:, path[-1]]).argmax())
        return [self.states[i] for i in reversed(path)], float(delta[-1].max())
