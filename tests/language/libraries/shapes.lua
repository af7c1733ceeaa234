local Shapes = { Sides = 4 }

function Shapes.area(width, height)
    assert(width >= 0, "a width cannot be negative") -- fault: a width cannot be negative
    return width * height
end

return Shapes
