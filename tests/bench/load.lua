-- For wrk: asks in turn for the paths in a file, and ends with a line of JSON.
local requests, at = {}, 0

function init(arguments)
    for path in io.lines(arguments[1]) do
        requests[#requests + 1] = wrk.format("GET", path)
    end
end

function request()
    at = at % #requests + 1
    return requests[at]
end

function done(summary)
    local errors = summary.errors
    local failures = errors.connect + errors.read + errors.write + errors.status + errors.timeout
    print(string.format('{"replies": %d, "microseconds": %d, "failures": %d}',
        summary.requests, summary.duration, failures))
end
