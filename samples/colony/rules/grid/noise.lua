-- Smooth random hills.

---@param from number
---@param to number
---@param share number
---@return number
local function blend(from, to, share)
    return from + (to - from) * share * share * (3 - 2 * share)
end

-- Returns a function from a cell to a height between 0 and 1, with hills about `size` cells wide.
---@param width integer
---@param height integer
---@param size integer
---@return fun(x: integer, y: integer): number
return function(width, height, size)
    local peaks = {}
    for row = 1, height // size + 2 do
        peaks[row] = {}
        for column = 1, width // size + 2 do
            peaks[row][column] = math.random()
        end
    end
    return function(x, y)
        local above, below = peaks[y // size + 1], peaks[y // size + 2]
        local column, across = x // size + 1, x % size / size
        return blend(blend(above[column], above[column + 1], across),
            blend(below[column], below[column + 1], across), y % size / size)
    end
end
