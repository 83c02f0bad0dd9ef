"""What players said, from profiles and studies alike: annotating, reviewing and summarising it."""
