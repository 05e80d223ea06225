"""The one reader of the expressions and conditions that users type about rows.

They are written as SQL, but Polars' own reader of that would take `2k` for 2 under the name k,
`1 < x < 3` for a truth that is below 3, and `pow(10, 10)` for a number of 32 bits.
"""
