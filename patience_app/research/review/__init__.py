"""What players said, from profiles and studies alike: annotating, repairing and summarising it."""
