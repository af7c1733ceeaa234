-- A script's faults are reported at its own lines.
local divisor = msg.Case

print(1 // divisor) -- fault: (Scripted handling Go on Thing
