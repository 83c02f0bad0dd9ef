"""Read exports, replays, profiles and PATCOR as corpora for `grammar_learner.evaluation`."""
