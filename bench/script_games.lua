-- The programs of script_games.tks, for LuaJIT. It returns functions that run one and give its answer.
local name, mode, body_x, body_y, move_body = ...
if mode == "off" then
    require("jit").off()
elseif mode == "ffi" then -- the host's functions are then addresses
    local ffi = require("ffi")
    body_x = ffi.cast("double (*)(int)", body_x)
    body_y = ffi.cast("double (*)(int)", body_y)
    move_body = ffi.cast("void (*)(int, double, double)", move_body)
end

local abs, min, max, floor = math.abs, math.min, math.max, math.floor
local COUNT, FRAMES, DT = 1000, 100, 1 / 64
local total = 0
local programs = {}

function programs.Enemies()
    local enemies = {}
    for i = 0, COUNT - 1 do
        enemies[i + 1] = {state = 0, x = i * 37 % 640, y = i * 91 % 480, heading = 1, health = 100, timer = 0}
    end
    local function toward(place, goal)
        return place + max(-3, min(3, goal - place))
    end
    local function think(e, px, py) -- the states are literals, which are quicker than locals
        local gap = abs(px - e.x) + abs(py - e.y)
        local state = e.state
        if state == 0 then
            e.x = e.x + e.heading
            if e.x < 0 or e.x > 640 then e.heading = -e.heading end
            if gap < 200 then e.state = 1 end
        elseif state == 1 then
            e.x = toward(e.x, px)
            e.y = toward(e.y, py)
            if gap < 40 then
                e.state = 2
                e.timer = 20
            elseif gap > 300 then
                e.state = 0
            end
        elseif state == 2 then
            e.timer = e.timer - 1
            e.health = e.health - 2
            if e.timer % 5 == 0 then total = total + 1 end
            if e.health < 30 then
                e.state = 3
            elseif e.timer == 0 then
                e.state = 1
            end
        elseif state == 3 then
            e.x = e.x + e.heading * 4
            if gap > 250 then e.state = 4 end
        else
            e.health = e.health + 1
            if e.health >= 100 then e.state = 0 end
        end
    end
    return function()
        for frame = 1, FRAMES do
            for i = 1, #enemies do
                think(enemies[i], 220 + frame * 2, 240)
            end
        end
    end
end

function programs.Particles()
    local particles, seed = {}, 0
    for i = 1, COUNT do
        particles[i] = {x = 0, y = 0, vx = 0, vy = 0, life = 0}
    end
    local function launch(p)
        seed = (seed * 75 + 74) % 65537
        p.x = 320
        p.y = 400
        p.vx = seed % 256 - 128
        p.vy = -(seed % 200)
        p.life = 30 + seed % 90
    end
    return function()
        local dt = DT
        for _ = 1, FRAMES do
            for i = 1, #particles do
                local p = particles[i]
                p.vy = p.vy + 4
                p.x = p.x + p.vx * dt
                p.y = p.y + p.vy * dt
                if p.y > 480 and p.vy > 16 then p.vy = p.vy * -0.5 end
                p.life = p.life - 1
                if p.life <= 0 then
                    total = total + floor(p.x) + floor(p.y)
                    launch(p)
                end
            end
        end
    end
end

function programs.Text()
    local score = 0
    return function()
        local byte, find = string.byte, string.find
        for frame = 1, COUNT do
            score = (score + 1237) % 1000000
            local hud = "SCORE " .. score .. "  LIVES " .. frame % 5
                .. "  TIME " .. floor(frame / 60) .. ":" .. frame % 60
            local width = 0
            for i = 1, #hud do
                if byte(hud, i) == 32 then width = width + 4 else width = width + 8 end
            end
            total = total + width + find(hud, "TIME", 1, true)
        end
    end
end

function programs.Tasks()
    local tasks = {}
    for id = 1, 10000 do
        tasks[id] = coroutine.wrap(function()
            local yield, dt = coroutine.yield, DT
            local x, y, vx, vy = id % 640, id % 480, id % 200 - 100, id % 140 - 70
            while true do
                x = x + vx * dt
                y = y + vy * dt
                if x < 0 or x > 640 then
                    vx = -vx
                    total = total + 1
                end
                if y < 0 or y > 480 then
                    vy = -vy
                    total = total + 1
                end
                yield()
            end
        end)
    end
    return function()
        for _ = 1, 10 do
            for id = 1, #tasks do tasks[id]() end
        end
    end
end

function programs.Homing()
    return function()
        for frame = 1, FRAMES do
            local tx, ty = frame * 6, 480 - frame * 4
            for body = 0, COUNT - 1 do
                local x, y = body_x(body), body_y(body)
                local dx, dy = tx - x, ty - y
                local gap = max(abs(dx), abs(dy)) + min(abs(dx), abs(dy)) * 0.5
                local speed = min(floor(gap * 0.125), 8) * 0.25
                move_body(body, x + max(-speed, min(speed, dx)), y + max(-speed, min(speed, dy)))
                total = total + floor(gap)
            end
        end
    end
end

return programs[name](), function() return total end
