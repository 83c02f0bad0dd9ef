"""Compare learners on a corpus, as van de Loo et al. (2012) and Heintze et al. (2010) did."""
