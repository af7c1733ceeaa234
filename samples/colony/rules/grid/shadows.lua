-- The field of view on a grid, by casting shadows through each of eight octants.
local OCTANTS = {
    { 1, 0, 0, 1 }, { 0, 1, 1, 0 }, { 0, -1, 1, 0 }, { -1, 0, 0, 1 },
    { -1, 0, 0, -1 }, { 0, -1, -1, 0 }, { 0, 1, -1, 0 }, { 1, 0, 0, -1 },
}

-- Returns a function that tells whether a cell can be seen from (x, y).
---@param is_clear fun(x: integer, y: integer): boolean
---@param x integer
---@param y integer
---@param radius integer
---@return fun(x: integer, y: integer): boolean
return function(is_clear, x, y, radius)
    local side = 2 * radius + 1
    local seen = { [0] = true }

    -- Lights the rows from `first` on, between two slopes.
    ---@param octant integer[]
    ---@param first integer
    ---@param low number
    ---@param high number
    local function light(octant, first, low, high)
        for row = first, radius do
            local in_shadow = false
            for column = math.floor(row * low + 0.5), math.ceil(row * high - 0.5) do
                local dx = row * octant[1] + column * octant[2]
                local dy = row * octant[3] + column * octant[4]
                if dx * dx + dy * dy <= radius * radius then
                    seen[dy * side + dx] = true
                end
                local clear = is_clear(x + dx, y + dy)
                local edge = (column - 0.5) / row
                if clear and in_shadow then
                    low = edge
                elseif not clear and not in_shadow and edge > low then
                    light(octant, row + 1, low, edge)
                end
                in_shadow = not clear
            end
            if in_shadow then
                return
            end
        end
    end

    for _, octant in ipairs(OCTANTS) do
        light(octant, 1, 0, 1)
    end
    return function(other_x, other_y)
        local dx, dy = other_x - x, other_y - y
        return math.abs(dx) <= radius and seen[dy * side + dx] == true
    end
end
