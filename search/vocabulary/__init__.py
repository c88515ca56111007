"""The words that search knows: everyday ones, times, and translations."""
