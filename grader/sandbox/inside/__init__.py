"""What runs in the keeper, the warm parent and its forks. Linux only."""
