-- A binary heap, with the lowest priority first.
---@class Heap
---@field size integer
---@field items integer[]
---@field priorities integer[]
local Heap = {}
Heap.__index = Heap

---@return Heap
function Heap.new()
    return setmetatable({ size = 0, items = {}, priorities = {} }, Heap)
end

---@param item integer
---@param priority integer
function Heap:push(item, priority)
    local items, priorities = self.items, self.priorities
    self.size = self.size + 1
    local at = self.size
    while at > 1 and priorities[at // 2] > priority do
        items[at], priorities[at] = items[at // 2], priorities[at // 2]
        at = at // 2
    end
    items[at], priorities[at] = item, priority
end

---@return integer
function Heap:pop()
    local items, priorities = self.items, self.priorities
    local first = items[1]
    local item, priority = items[self.size], priorities[self.size]
    self.size = self.size - 1
    local at = 1
    while at * 2 <= self.size do
        local child = at * 2
        if child < self.size and priorities[child + 1] < priorities[child] then
            child = child + 1
        end
        if priorities[child] >= priority then
            break
        end
        items[at], priorities[at] = items[child], priorities[child]
        at = child
    end
    items[at], priorities[at] = item, priority
    return first
end

return Heap
