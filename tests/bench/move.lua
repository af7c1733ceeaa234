-- The handler of move.ntl over plain tables, for Lua 5.4 and LuaJIT.
-- usage: move.lua ENTITIES WARM_TICKS TICKS. Prints the seconds that TICKS took, and a checksum.

local count, warm_ticks, ticks = tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3])

local movers = {}
for i = 0, count - 1 do
    movers[i + 1] = { x = 0.0, y = 0.0, speed_x = i % 7 + 1.0, speed_y = i % 5 + 1.0 }
end

local function tick(all, dt)
    for i = 1, #all do
        local self = all[i]
        self.x = self.x + self.speed_x * dt
        self.y = self.y + self.speed_y * dt
    end
end

local function run(times)
    for _ = 1, times do
        tick(movers, 1 / 64)
    end
end

run(warm_ticks)
local start = os.clock()
run(ticks)
local seconds = os.clock() - start

local checksum = 0
for _, mover in ipairs(movers) do
    checksum = checksum + (mover.x + 3 * mover.y) * 64
end
print(string.format("%.9f %.0f", seconds, checksum))
