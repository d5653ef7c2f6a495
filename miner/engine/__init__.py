"""What compiled code stands on: decorators, bit blocks, itemset arrays, the archive, threads and Stop."""
