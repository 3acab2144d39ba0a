import { type Health, isHealthStatus } from '../health/status';
import { type Json, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import { Sandbox } from './Sandbox';

const MEMORY_MIB = 64;

// Each run has a new state, so no script leaves anything for another.
const sandbox = new Sandbox(
  () => require.resolve('wasmoon'),
  `({ default: { LuaFactory } }) => {
    const factory = new LuaFactory();
    return async chunk => {
      const lua = await factory.createEngine({ traceAllocations: true });
      lua.global.setMemoryMax(${MEMORY_MIB} * 2 ** 20);
      return () => {
        try {
          return lua.doStringSync(chunk);
        } finally {
          lua.global.close();
        }
      };
    };
  }`,
);

/** Gives `source` only pure functions and the clock, with the names of Lua 5.1, which Argo CD runs. */
const HARNESS = `
local libraries = { math = math, string = string, table = table, os = { time = os.time, date = os.date } }
local env = { obj = obj, unpack = table.unpack, print = function() end }
for name, library in pairs(libraries) do env[name] = library end
for name in ([[assert error getmetatable ipairs next pairs pcall rawequal rawget rawset select
  setmetatable tonumber tostring type xpcall]]):gmatch('%a+') do env[name] = _G[name] end
env._G = env
function env.require(name) return libraries[name] or error('there is no module ' .. tostring(name), 2) end
function table.getn(list) return #list end
function math.pow(base, exponent) return base ^ exponent end

local check, fault = load(source, '=health.lua', 't', env)
if not check then return 'error\\n' .. fault end
local ok, result = pcall(check)
if not ok then return 'error\\n' .. tostring(result) end
if result == nil or (type(result) == 'table' and next(result) == nil) then return '' end
if type(result) ~= 'table' then return 'error\\nit returned a ' .. type(result) .. ', not a table' end
return 'status ' .. tostring(result.status) .. '\\n' .. tostring(result.message or '')`;

function toLua(value: Json | undefined): string {
  if (typeof value === 'string')
    return `"${value.replace(/["\\\n\r\0]/g, char => `\\u{${char.charCodeAt(0).toString(16)}}`)}"`;
  if (Array.isArray(value))
    return `{${value.filter(item => item !== null).map(toLua)}}`;
  if (isMap(value))
    return `{${Object.entries(value).map(([key, item]) => `[${toLua(key)}]=${toLua(item)}`)}}`;
  return String(value ?? 'nil');
}

/** Runs a script as Argo CD does. Undefined if it returns nothing. */
export async function runLua(
  source: string,
  live: Manifest,
): Promise<Health | undefined> {
  const output = await sandbox.run(
    `local source, obj = ${toLua(source)}, ${toLua(live)}${HARNESS}`,
  );
  if (!output) return undefined;
  const [head] = output.split('\n', 1);
  const message = output.slice(head.length + 1);
  if (head === 'error') throw new Error(message);
  const status = head.slice('status '.length);
  if (!isHealthStatus(status)) throw new Error('it returned no valid status');
  return { status, message: message || status };
}
