"""The search for long patterns in few rows, where `area` leaves ClosedSky's bound too little to prune with.

A pattern and its cover are a biclique in the graph of rows and items, and `area` counts its edges. So
this follows Lyu et al., *Maximum biclique search at billion scale* (2020): split the range of supports,
and within a range drop items with too few rows and rows with too few items.
"""
