-- The rules of workers.ntl with coroutines, for LuaJIT.
-- usage: workers.lua COUNT TICKS. Prints the seconds that TICKS took, and a checksum.
--
-- The scheduler is the quickest that fits: a wheel of lists that counts whole ticks.

local wrap, yield = coroutine.wrap, coroutine.yield

local WHEEL_SIZE = 8
local WARM_TICKS = 20

local function work(worker)
    local carried = 0
    while true do
        for trip = 1, 3 do
            yield(worker.pause)
            carried = carried + trip
            worker.made = worker.made + carried
        end
    end
end

local count, ticks = tonumber(arg[1]), tonumber(arg[2])
local workers, wheel, sizes, now = {}, {}, {}, 0
for spoke = 0, WHEEL_SIZE - 1 do wheel[spoke], sizes[spoke] = {}, 0 end

local function schedule(run, pause)
    local spoke = (now + pause) % WHEEL_SIZE
    local size = sizes[spoke] + 1
    wheel[spoke][size], sizes[spoke] = run, size
end

local function tick()
    now = now + 1
    local spoke = now % WHEEL_SIZE
    local due = wheel[spoke]
    for i = 1, sizes[spoke] do
        local run = due[i]
        schedule(run, run())
    end
    sizes[spoke] = 0
end

for i = 1, count do
    workers[i] = { pause = 2 + (i - 1) % 4, made = 0 }
    local run = wrap(work)
    schedule(run, run(workers[i]))
end
for _ = 1, WARM_TICKS do tick() end

local start = os.clock()
for _ = 1, ticks do tick() end
local seconds = os.clock() - start

local checksum = 0
for i = 1, count do checksum = checksum + workers[i].made end
print(string.format("%.9f %.0f", seconds, checksum))
