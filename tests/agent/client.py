"""Passes calls to `dragger mcp` through the protocol's official client.

Usage: client.py COMMAND... Each line of input is `[tool, arguments]`, and each line of output is its result.
The first line of output lists the tools.
"""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client


async def main(command: list[str]) -> None:
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        print((await session.list_tools()).model_dump_json(by_alias=True), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            print((await session.call_tool(*json.loads(line))).model_dump_json(by_alias=True), flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
