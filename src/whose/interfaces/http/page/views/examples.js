// The console's queries. Each works in any home.

export const EXAMPLES = {
  sparql: {
    "Who owns what": `SELECT ?who ?what ?weight WHERE {
  [] a whose:Ownership ; whose:weight ?weight ;
     whose:owner/rdfs:label ?who ; whose:item/rdfs:label ?what
} ORDER BY ?who ?what`,
    "Where things are": `SELECT ?what ?where ?when WHERE {
  [] rdfs:label ?what ; whose:lastSeenIn/rdfs:label ?where ; whose:placedAt ?when
} ORDER BY DESC(?when)`,
    "The most used things": `SELECT ?what (COUNT(*) AS ?times) WHERE {
  [] a sosa:Observation ; sosa:hasFeatureOfInterest/rdfs:label ?what
} GROUP BY ?what ORDER BY DESC(?times) LIMIT 10`,
    "Cycles kept and dropped": `SELECT ?start ?similarity ?kept WHERE {
  GRAPH ?cycle { ?cycle prov:startedAtTime ?start ; whose:similarity ?similarity ; whose:selected ?kept }
} ORDER BY ?start`,
  },
  cypher: {
    "Who owns what": `MATCH (p:Person)-[o:ownsInstance]->(i:Item)
RETURN p.name AS who, i.name AS what, o.weight AS weight ORDER BY who, what`,
    "Where things are": `MATCH (i:Item)-[:lastSeenIn]->(p:Place)
RETURN p.name AS place, collect(i.name) AS things ORDER BY place`,
    "Who borrows what": `MATCH (owner:Person)-[:ownsInstance]->(i:Item)-[:seenWith]->(p:Person)
WHERE p.name <> owner.name
RETURN p.name AS who, i.name AS what, owner.name AS owner ORDER BY who, what`,
  },
};
