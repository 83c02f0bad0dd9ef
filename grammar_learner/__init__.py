"""Learn a speaker's commands from what they said and what then happened."""

from grammar_learner.windows_os import load_cpp_runtime

load_cpp_runtime()
