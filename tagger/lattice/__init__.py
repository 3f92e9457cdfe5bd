"""The tuned kernels: the algorithms of `tagger.hmm`, over each token's few candidate tags.

Arrays in, arrays out. Read them in the order in which tagging uses them: `arrays`, `pruning`,
`forward_backward`, `viterbi`. Training adds `baum_welch`.
"""
