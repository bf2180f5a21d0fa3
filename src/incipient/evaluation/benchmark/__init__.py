"""Three tests for any monitor: real runs, planted defects and harmless changes."""
