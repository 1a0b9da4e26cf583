import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def test_marks_hidden_runs_and_tracked_changes(read):
    document = docx.Document()
    document.styles.add_style("Mark", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.superscript = True
    paragraph = document.add_paragraph("Sales were 1,402")
    paragraph.add_run("1").font.superscript = True
    paragraph.add_run("99").font.hidden = True
    paragraph.add_run(" and 7")
    paragraph.add_run("2", style="Mark")
    for change in (
        "<w:del {}><w:r><w:delText>, not 8</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>, or 9</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    assert read("a.docx", saved(document)) == "Sales were 1,402¹ and 7², or 9\n"


def test_merged_cells_and_a_row_that_starts_late(read, cells):
    document = docx.Document()
    table = document.add_table(4, 3)
    for row, texts in zip(
        table.rows, [("", "Sales", ""), ("", "Old", "New"), ("North", "1", "2"), ("", "3", "4")], strict=True
    ):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(2, 0).merge(table.cell(3, 0))
    late = table.rows[1]._tr
    late.remove(late.tc_lst[0])
    late.get_or_add_trPr().append(parse_xml(f'<w:gridBefore {nsdecls("w")} w:val="1"/>'))
    assert cells(read("a.docx", saved(document))) == [
        ["", "Sales", "Sales"],
        ["", "Old", "New"],
        ["North", "1", "2"],
        ["North", "3", "4"],
    ]


def test_a_table_made_with_tabs_keeps_them(read):
    document = docx.Document()
    for line in "Costs", "\tOld\tNew", "Tea\t1\t402":
        document.add_paragraph(line)
    assert read("a.docx", saved(document)) == "Costs\n\n\tOld\tNew\nTea\t1\t402\n"


def test_a_linked_image_is_not_opened(read, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("mammoth.docx.files.Files.open", lambda _, address: opened.append(address))
    document = docx.Document()
    link = document.part.relate_to(
        (tmp_path / "12.png").as_uri(), docx.opc.constants.RELATIONSHIP_TYPE.IMAGE, True
    )
    picture = f"""<w:drawing {nsdecls("w", "wp", "a", "pic", "r")}><wp:inline><wp:docPr descr="3 cats"/>
        <a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:link="{link}"/></pic:blipFill></pic:pic>
        </a:graphicData></a:graphic></wp:inline></w:drawing>"""
    document.add_paragraph().add_run("Only 5")._r.append(parse_xml(picture))
    assert (read("a.docx", saved(document)), opened) == ("Only 5\n", [])
