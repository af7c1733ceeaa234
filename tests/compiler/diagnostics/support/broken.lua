-- Two handlers use this file, and its error is reported once.
self.X = = 1
--       ^ error[lua-syntax]: expected an expression before '='
