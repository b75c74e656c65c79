"""`pdfmill mcp`, as the SDK's own client meets it."""

import asyncio
import base64
import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters
from PIL import Image

from tests.support.fees import FEES, print_fees
from tests.support.pdfs import make_pdf


def test_the_client_finds_a_figure_and_cites_its_page(mill):
    print_fees(mill)
    mill.drop("sub/a.pdf", make_pdf(2))
    mill.once(ocr="off", search=True)
    arguments = ["-m", "pdfmill", "mcp", "--state", str(mill.root / ".pdfmill")]

    async def talk():
        server = StdioServerParameters(command=sys.executable, args=arguments, cwd="/")
        async with Client(server) as client:

            async def call(tool, **given):
                return json.loads((await client.call_tool(tool, given)).content[0].text)

            tools = (await client.list_tools()).tools
            assert [tool.annotations.read_only_hint for tool in tools] == [True] * 5
            [hit] = (await call("search", query="How much is the rent?"))["hits"]
            assert (hit["file"], hit["first_page"]) == ("sub/a.pdf", 2)
            assert "1,240.50" in hit["text"]
            [listed] = (await call("list_documents", name="A.PDF"))["documents"]
            document = listed["document"]
            [page] = (await call("read_pages", document=document, first_page=2))["pages"]
            table = await call("read_table", document=document, table=page["tables"][0])
            assert [table["header"], *table["rows"]] == FEES
            shown = await client.call_tool("page_picture", {"document": document, "page": 2})
            place, picture = shown.content
            assert json.loads(place.text)["first_page"] == 2
            assert Image.open(io.BytesIO(base64.b64decode(picture.data))).height == 1400
            refused = await client.call_tool("page_picture", {"document": document, "page": 3})
            assert refused.is_error
            assert "from 1 to 2" in refused.content[0].text

    with ThreadPoolExecutor() as thread:  # Playwright may have left a loop running on this one.
        thread.submit(asyncio.run, talk()).result()
