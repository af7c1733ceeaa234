local Slow = {}

function Slow.double(value)
    wait(1)
    return value * 2
end

return Slow
