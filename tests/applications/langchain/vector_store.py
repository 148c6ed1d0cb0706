"""LangChain's Cassandra vector store, over CassIO."""

import asyncio
import sys
import zlib

from cassandra.cluster import Cluster
from langchain_community.utilities.cassandra import SetupMode
from langchain_community.vectorstores import Cassandra
from langchain_core.embeddings import Embeddings


class WordCounts(Embeddings):
    """Texts that share words are near."""

    def embed_query(self, text):
        counts = [0.0] * 128
        for word in text.split():
            counts[zlib.crc32(word.encode()) % len(counts)] += 1
        return counts

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]


def ids_of(documents):
    return [document.id for document in documents]


async def search_asynchronously(session, keyspace):
    store = Cassandra(WordCounts(), session, keyspace, "later", setup_mode=SetupMode.ASYNC)
    await store.aadd_texts(["fog at dawn", "hail at noon"], ids=["fog", "hail"])
    return await store.asimilarity_search("hail", k=1)


def main(port, keyspace):
    session = Cluster(["127.0.0.1"], port).connect()
    store = Cassandra(WordCounts(), session, keyspace, "notes")
    texts = {"rain": "heavy rain in the hills", "drizzle": "light rain on the coast", "sun": "hot sun"}
    places = [{"place": "hills"}, {"place": "coast"}, {"place": "coast"}]
    store.add_texts(list(texts.values()), places, ids=list(texts))
    store.add_texts([f"filler{n} padding" for n in range(300)])

    assert ids_of(store.similarity_search("heavy rain", k=2)) == ["rain", "drizzle"]
    assert ids_of(store.similarity_search("heavy rain", k=1, filter={"place": "coast"})) == ["drizzle"]
    ((best, score),) = store.similarity_search_with_score("hot sun", k=1)
    assert (best.page_content, best.metadata, round(score, 5)) == ("hot sun", {"place": "coast"}, 1)
    assert ids_of(store.max_marginal_relevance_search("heavy rain", k=2, fetch_k=5))[0] == "rain"
    assert sorted(ids_of(store.metadata_search({"place": "coast"}))) == ["drizzle", "sun"]
    assert ids_of(store.as_retriever(search_kwargs={"k": 1}).invoke("sun")) == ["sun"]

    store.add_texts(["heavy rain"], ids=["sun"])
    store.delete(["rain"])
    assert ids_of(store.similarity_search("heavy rain", k=2)) == ["sun", "drizzle"]
    store.clear()
    assert store.similarity_search("rain") == []
    assert ids_of(asyncio.run(search_asynchronously(session, keyspace))) == ["hail"]
    print("passed")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
