"""Restores, damage, failover and wrong clocks, one after another. See docs/internals/faults.md."""
