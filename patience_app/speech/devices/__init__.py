"""The microphone and the loudspeaker. Each has a process of its own, since PortAudio can hang."""
