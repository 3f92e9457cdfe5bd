"""The tuned kernels: the algorithms of `tagger.hmm`, over each token's few candidate states.

Arrays in, arrays out. Read them in the order in which decoding uses them: `arrays`, `pruning`,
`forward_backward`, `doubts`, `merging`, `viterbi`. Training adds `baum_welch`.
"""
