"""People with a struct, a list, a list of structs, JSON and multi-select text. Row 7 has a rare value in each."""

from support.sources import relation

CROPS = "['maize', 'bean', 'rice', 'yam', 'teff', 'millet', 'okra', 'kale']"


def nested_people(count=2000):
    return relation(f"""
        select (20 + hash(range) % 50)::int as age,
            {{'seats': (hash(range, 1) % 5)::int, 'email': 'p' || range || '@real.example',
                'it''s {{{{ x }}}}': if(range = 7, 'zanzibar', 'plain')}} as plan,
            if(range = 7, ['zanzibar'], ['a b', 'c,d', 'e'][1:(hash(range, 2) % 3)::int]) as tags,
            [{{'units': (hash(range, n) % 4)::int}} for n in range(1 + (hash(range, 3) % 2)::int)] as lines,
            if(range = 7, '{{"zanzibar": 1}}', json_object('page', ['home', 'cart'][1 + range % 2],
                'ms', (hash(range, 4) % 900 + 900 * (range % 2))::int))::varchar as event,
            if(range = 7, 'zanzibar', array_to_string(
                list_filter({CROPS}, lambda crop: hash(range, crop) % 10 < 3), '; ')) as crops
        from range({count})
    """)
