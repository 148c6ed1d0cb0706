CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'lima': 3, 'cusco': 2};
