-- A* on a grid, in eight directions.
local Heap = require "grid.heap"

local ROW = 1 << 16
local STRAIGHT, DIAGONAL = 10, 14
local MOST_CELLS = 1500
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } }

---@param dx integer
---@param dy integer
---@return integer
local function estimate(dx, dy)
    dx, dy = math.abs(dx), math.abs(dy)
    return STRAIGHT * math.max(dx, dy) + (DIAGONAL - STRAIGHT) * math.min(dx, dy)
end

---@param came_from table<integer, integer>
---@param cell integer
---@return { X: integer, Y: integer }[]
local function trace_back(came_from, cell)
    local route = {}
    while came_from[cell] do
        route[#route + 1] = { X = cell % ROW, Y = cell // ROW }
        cell = came_from[cell]
    end
    return route
end

-- The cheapest route to a cell that is the goal or touches it, with the first step last.
-- It is nil if there is none nearby.
---@param effort fun(x: integer, y: integer): integer? nil for a cell that cannot be entered
---@param from_x integer
---@param from_y integer
---@param to_x integer
---@param to_y integer
---@return { X: integer, Y: integer }[]?
return function(effort, from_x, from_y, to_x, to_y)
    local start = from_y * ROW + from_x
    local open, spent, came_from, closed = Heap.new(), { [start] = 0 }, {}, {}
    open:push(start, 0)
    local visited = 0
    while open.size > 0 and visited < MOST_CELLS do
        local cell = open:pop()
        local x, y = cell % ROW, cell // ROW
        if math.abs(x - to_x) <= 1 and math.abs(y - to_y) <= 1 then
            return trace_back(came_from, cell)
        end
        if not closed[cell] then
            closed[cell] = true
            visited = visited + 1
            for _, step in ipairs(STEPS) do
                local next_x, next_y = x + step[1], y + step[2]
                local cost = effort(next_x, next_y)
                if cost then
                    local neighbour = next_y * ROW + next_x
                    local total = spent[cell] + cost * estimate(step[1], step[2])
                    if total < (spent[neighbour] or math.maxinteger) then
                        spent[neighbour], came_from[neighbour] = total, cell
                        open:push(neighbour, total + estimate(to_x - next_x, to_y - next_y))
                    end
                end
            end
        end
    end
    return nil
end
